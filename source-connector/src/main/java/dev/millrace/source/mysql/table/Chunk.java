package dev.millrace.source.mysql.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a table.
 *
 * @param cursor where the next page begins, as text for an offset; null at the start of an empty table
 * @param last whether no row is left in the range that was asked for
 */
public record Chunk(List<RowImage> rows, @Nullable String cursor, boolean last) {}
