package dev.millrace.source.emit;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why a source cannot read a table or an index for now. Its documents stay, and the other tables go on.
 *
 * @param message names the table, the cause and the remedy
 */
public record TableTrouble(Kind kind, String message) {
    private static final String SEPARATOR = ": ";

    public enum Kind {
        /** The server does not let the user read the table. */
        HIDDEN,
        /** The table has not been seen since the position was lost or the server changed. */
        MISSING,
        /** The table's definition cannot be captured, for example because it has no key. */
        UNUSABLE,
        /** Another session keeps the table locked. */
        LOCKED;

        private String prefix() {
            return name().toLowerCase(Locale.ROOT) + SEPARATOR;
        }
    }

    public static TableTrouble locked(String table) {
        return new TableTrouble(
                Kind.LOCKED,
                "Another session has locked " + table + ". It is read when the lock ends; SHOW PROCESSLIST helps to"
                        + " find that session.");
    }

    /** Reads the form that {@link #toString} gives, which is also the form in an offset. */
    public static Optional<TableTrouble> parse(String text) {
        return Stream.of(Kind.values())
                .filter(kind -> text.startsWith(kind.prefix()))
                .map(kind -> new TableTrouble(kind, text.substring(kind.prefix().length())))
                .findFirst();
    }

    @Override
    public String toString() {
        return kind.prefix() + message;
    }
}
