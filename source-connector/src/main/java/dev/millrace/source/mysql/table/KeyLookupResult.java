package dev.millrace.source.mysql.table;

import java.util.List;

/** The rows of the first {@code keysDone} requested keys. If one of those keys has no row here, the table has none. */
public record KeyLookupResult(List<RowImage> rows, int keysDone) {}
