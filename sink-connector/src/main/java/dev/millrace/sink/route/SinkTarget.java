package dev.millrace.sink.route;

import dev.millrace.core.PatternList;
import dev.millrace.sink.mapping.IndexDefinition;

/**
 * Where the documents of some tables go.
 *
 * @param explicitId whether the settings give the id or share the documents, and so allow several tables in one index
 */
record SinkTarget(
        PatternList tables,
        NameTemplate index,
        NameTemplate id,
        boolean explicitId,
        NameTemplate routing,
        String pipeline,
        Join join,
        IndexDefinition definition) {
    /** The settings of a {@code join} field. {@code field} is empty if there is none. */
    record Join(String field, NameTemplate name, NameTemplate parent) {}

    SinkTarget withIndex(NameTemplate other) {
        return new SinkTarget(tables, other, id, explicitId, routing, pipeline, join, definition);
    }
}
