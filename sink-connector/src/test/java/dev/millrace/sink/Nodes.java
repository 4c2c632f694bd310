package dev.millrace.sink;

import dev.millrace.testbed.Search;
import java.util.EnumMap;
import java.util.Map;

/** The search nodes that this module's tests share. They start on first use and end with the JVM. */
final class Nodes {
    private static final Map<Search.Kind, Search> STARTED = new EnumMap<>(Search.Kind.class);

    private Nodes() {}

    static Search selected() {
        return of(Search.Kind.selected());
    }

    static synchronized Search of(Search.Kind kind) {
        return STARTED.computeIfAbsent(kind, Search::start);
    }
}
