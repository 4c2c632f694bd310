package dev.millrace.source.emit;

import dev.millrace.source.emit.TableTrouble.Kind;
import java.util.Optional;

/** What a server answers when it is asked for a table or an index by name. */
public enum TableAccess {
    READABLE,
    LOCKED,
    /** The user may not read the table. A server says so whether or not the table exists. */
    DENIED,
    NO_SUCH_TABLE,
    /** Any other answer, such as that for a damaged table or a closed index. */
    UNCLEAR;

    /**
     * Decides for every source whether a table that it cannot find is gone. A table is gone only if the log said so,
     * or if the server that we were following says that there is no such table.
     *
     * @param droppedInLog whether the last logged statement about the table removed it
     * @param followed false if the table has not been seen since the position was lost or the server changed
     * @param grantRemedy a sentence that says how to let the user read the table
     * @return empty if the table is gone and its documents may be swept, and otherwise why they must stay
     */
    public Optional<TableTrouble> unlessGone(String table, boolean droppedInLog, boolean followed, String grantRemedy) {
        if (droppedInLog || (this == NO_SUCH_TABLE && followed)) {
            return Optional.empty();
        } else if (this == LOCKED) {
            return Optional.of(TableTrouble.locked(table));
        }
        String message =
                switch (this) {
                    case NO_SUCH_TABLE ->
                        table + " is missing, and this may not be the server that had it, so its"
                                + " documents are kept. Check the server's address. If it is gone for good,"
                                + " name it in reread.tables, with a new reread.id, to delete them.";
                    case DENIED ->
                        "The user may not read " + table + ", so its documents are kept as they are. " + grantRemedy;
                    default ->
                        "The server does not open " + table + ", so its documents are kept as they are."
                                + " Query it by hand to see why; it may be closed or damaged.";
                };
        return Optional.of(new TableTrouble(followed ? Kind.HIDDEN : Kind.MISSING, message));
    }
}
