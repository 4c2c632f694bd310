package dev.millrace.testbed;

import java.util.List;

/** Picks a kind of server by its name. */
final class Choice {
    private Choice() {}

    static <T> T named(String name, T[] kinds) {
        for (T kind : kinds) {
            if (kind.toString().equalsIgnoreCase(name.strip())) {
                return kind;
            }
        }
        throw new TestbedException("No server is called '" + name + "': choose one of " + List.of(kinds));
    }
}
