package dev.millrace.source.mysql.table;

import java.util.List;

/** The rows of the first {@code keysDone} keys that were asked for. One of those keys without a row has none. */
public record KeyLookupResult(List<RowImage> rows, int keysDone) {}
