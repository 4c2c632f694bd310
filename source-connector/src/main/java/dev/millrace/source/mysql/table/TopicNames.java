package dev.millrace.source.mysql.table;

import dev.millrace.source.emit.TopicNaming;
import dev.millrace.source.mysql.connection.TableId;
import java.util.regex.Pattern;

/** The name of a table's topic. */
final class TopicNames {
    private static final Pattern ILLEGAL = Pattern.compile("[^\\w-]");

    private TopicNames() {}

    static String of(String prefix, TableId table) {
        String legal = legal(table.db()) + '.' + legal(table.table());
        return TopicNaming.of(prefix, table.toString(), legal, (int) Fingerprint.of(table.quoted()));
    }

    private static String legal(String name) {
        return ILLEGAL.matcher(name).replaceAll("_");
    }
}
