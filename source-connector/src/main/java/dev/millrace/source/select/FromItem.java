package dev.millrace.source.select;

import java.util.List;

/** What a query selects from under one alias. A table that is named twice is two items. */
abstract sealed class FromItem permits BaseTable, DerivedTable {
    final String alias;

    /** Whether an outer join may give rows in which all of this item's columns are NULL. */
    boolean isOptional;

    FromItem(String alias) {
        this.alias = alias;
    }

    abstract boolean has(String column);

    /** Lists the columns that {@code *} stands for, in no particular order. */
    abstract List<String> columnNames();
}
