package dev.millrace.sink.route;

import dev.millrace.core.Patterns;
import dev.millrace.sink.mapping.Overrides;

/**
 * Where the documents of some tables go.
 *
 * @param explicitId whether the settings gave the id, and so allow several tables in one index
 */
record Target(
        Patterns tables,
        Template index,
        Template id,
        boolean explicitId,
        Template routing,
        String pipeline,
        Join join,
        Overrides overrides,
        boolean keepsDeleted) {
    /** An empty {@code field} means none. */
    record Join(String field, Template name, Template parent) {}

    Target withIndex(Template other) {
        return new Target(tables, other, id, explicitId, routing, pipeline, join, overrides, keepsDeleted);
    }
}
