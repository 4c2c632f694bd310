package dev.millrace.cli.check;

import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.core.NearestName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Finds the settings that nothing reads, which Connect accepts without a word. */
final class UnknownSettings {
    /** The groups of settings whose members are not declared, or are checked by whatever reads them. */
    private static final Pattern OPEN = Pattern.compile("((key|value|header)\\.converter|topic\\.creation|documents"
            + "|config\\.providers|millrace|(producer|consumer|admin)\\.override\\.(sasl|ssl))\\..*");

    private static final int MAX_EDITS = 3;

    private UnknownSettings() {}

    static List<Finding> check(ConnectorSpec connector, Set<String> known) {
        return connector.settings().keySet().stream()
                .filter(name -> !known.contains(name) && !OPEN.matcher(name).matches())
                .map(name -> Finding.warning(connector, name, "Nothing reads this setting. " + remedy(name, known)))
                .toList();
    }

    private static String remedy(String name, Set<String> known) {
        String[] parts = name.split("\\.", 3);
        boolean unlisted = parts.length == 3
                && parts[0].matches("transforms|predicates")
                && !known.contains(parts[0] + "." + parts[1] + ".type");
        if (unlisted) {
            return "List " + parts[1] + " in " + parts[0] + ", or remove it.";
        }
        String meant = name.toLowerCase(Locale.ROOT)
                .replace('_', '.')
                .replaceFirst("^(producer|consumer|admin)\\.(?!over)", "$1.override.");
        return nearest(meant, known).map(near -> "Did you mean " + near + "?").orElse("Remove it.");
    }

    private static Optional<String> nearest(String name, Set<String> known) {
        return NearestName.among(name, new TreeSet<>(known), Function.identity())
                .filter(near -> NearestName.edits(name, near) <= Math.min(MAX_EDITS, name.length() / 2));
    }
}
