package dev.millrace.source.binlog.stream;

import dev.millrace.source.document.DocumentTracker;
import dev.millrace.source.mysql.connection.TableId;

/** Which tables are followed, how their names are spelled, their layouts, and the documents that they are part of. */
record CapturedTables(StreamSettings settings, TableNameResolver names, SchemaTracker layouts, DocumentTracker joins) {
    boolean captures(TableId table) {
        return settings.follows(table);
    }
}
