package dev.millrace.chaos;

import java.util.Locale;

/** Harm that the campaign does on purpose, to show that one of its checks can fail. */
enum Sabotage {
    /** The source sends no sweeps, so the comparison at rest finds stray documents. */
    NO_SWEEPS,
    /** The document of a lasting row is deleted from the index, which the watch must see. */
    LOST_DOCUMENT,
    /** Documents lose their hashes, so that no pass can skip them. It needs the fault skipping-passes. */
    NO_HASHES,
    /** The operator reads the reports and does nothing, so they never end. It needs a fault that causes one. */
    IDLE_OPERATOR,
    /** The user has mapped a column in another way, which the sink leaves, so the check of the mapping fails. */
    FIXED_MAPPING,
    /** The second writer's documents are deleted, which the comparison must find. It needs that fault. */
    LOST_FOREIGN_DOCUMENT;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
