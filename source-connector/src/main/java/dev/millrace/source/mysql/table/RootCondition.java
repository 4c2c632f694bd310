package dev.millrace.source.mysql.table;

import java.util.List;

/** Picks some root rows of a statement. */
public interface RootCondition {
    RootCondition ALL = columns -> "TRUE";

    /** Writes the condition on these columns, which hold the root's key or values that equal it. */
    String on(List<String> columns);
}
