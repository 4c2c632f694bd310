package dev.millrace.core;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A field or a pattern that is meant to hide something, and matches nothing.
 *
 * @param nearest the full name of the field that was probably meant, or null if there are no fields
 * @param allowedBy the setting that accepts the name all the same
 * @param leakingTables the tables that publish a field of almost that name
 */
public record UnmatchedName(
        String setting, String name, @Nullable String nearest, String allowedBy, Set<String> leakingTables) {
    public String message() {
        return "'%s' matches no field that is sent, so it hides nothing.%s Correct or remove it, or set %s to true if the field is yet to come."
                .formatted(name, nearest == null ? "" : " The nearest is " + nearest + ".", allowedBy);
    }
}
