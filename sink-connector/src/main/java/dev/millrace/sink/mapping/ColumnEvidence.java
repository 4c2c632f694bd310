package dev.millrace.sink.mapping;

import java.util.function.Predicate;

/**
 * The record that shows a table's columns.
 *
 * @param seq 0 if the record has no place in the table's order, and so cannot show that a column has changed
 * @param isSoleWriter whether no other table writes the field at a path. It may ask the cluster.
 */
public record ColumnEvidence(String table, long seq, Predicate<String> isSoleWriter) {}
