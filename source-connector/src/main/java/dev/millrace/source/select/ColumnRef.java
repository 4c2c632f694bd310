package dev.millrace.source.select;

import dev.millrace.source.mysql.table.Column;
import java.util.List;
import java.util.Optional;

/** A column of one item in a FROM clause. Its name is in lower case. */
record ColumnRef(FromItem item, String name) {
    ColumnRef {
        name = Column.fold(name);
    }

    /** Returns the table of a column that is known to be a stored one. */
    BaseTable table() {
        return (BaseTable) item;
    }

    /** Returns the stored column that all of this one's values come from, if there is one. */
    Optional<ColumnRef> stored() {
        return item instanceof DerivedTable derived
                ? derived.onlyOutput(name).flatMap(SelectOutput::valuesFrom).flatMap(ColumnRef::stored)
                : Optional.of(this);
    }

    /** Whether this is a stored column that is never NULL, not even through an outer join. */
    boolean isNeverNull() {
        return item instanceof BaseTable table
                && !table.isOptional
                && !table.columns().column(name).nullable();
    }

    /**
     * Returns the stored columns on which a condition on this column can be tested instead. Below a LIMIT, say, there
     * are none: a row that fails the condition still takes another's place.
     */
    List<ColumnRef> pushedDown() {
        if (!(item instanceof DerivedTable derived)) {
            return List.of(this);
        }
        return derived.isRecursive
                ? List.of()
                : derived.outputs(name).stream()
                        .flatMap(output -> output.block().grouping().pushedDown(output).stream())
                        .toList();
    }
}
