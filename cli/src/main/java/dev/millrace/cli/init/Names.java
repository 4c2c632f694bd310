package dev.millrace.cli.init;

import static java.util.stream.Collectors.joining;

import dev.millrace.core.NearestName;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Finds the names that people type, and writes names into patterns. */
final class Names {
    private Names() {}

    /** Letter case counts only where two names differ in nothing else. */
    static Optional<String> find(String typed, List<String> names) {
        String bare = typed.strip().replaceAll("^`|`$", "");
        return names.contains(bare)
                ? Optional.of(bare)
                : names.stream().filter(bare::equalsIgnoreCase).findFirst();
    }

    /** Returns a sentence after a blank, or nothing if no name is near. */
    static String suggestion(String typed, List<String> names) {
        return NearestName.among(typed, names, name -> name)
                .filter(name -> NearestName.edits(typed, name) <= Math.max(2, typed.length() / 3))
                .map(name -> " Did you mean " + name + "?")
                .orElse("");
    }

    /** Returns a regular expression for any one of the names. It is safe in a list, and holds no placeholder. */
    static String pattern(Collection<String> names) {
        String choices = names.stream()
                .map(name -> name.replaceAll("[\\p{Punct} &&[^_]]", "\\\\$0").replace("\\,", "\\x2c"))
                .collect(joining("|"));
        return names.size() == 1 ? choices : "(" + choices + ")";
    }

    /** Returns the name, or else the first numbered one that is free, and takes it. Letter case does not count. */
    static String unique(String name, Set<String> taken) {
        String free = name;
        for (int number = 2; !taken.add(free.toLowerCase(Locale.ROOT)); number++) {
            free = name + number;
        }
        return free;
    }
}
