package dev.millrace.source.simulation;

/** A rule to take out, to show that the simulation notices. */
enum Flaw {
    NONE,
    NO_SWEEPS,
    NO_BARRIER,
    HIDDEN_COUNTS_AS_GONE,
    OFFSET_BEFORE_ACKNOWLEDGEMENT,
    OFFSET_WITHOUT_ITS_WORK,
    SWEEP_WITHOUT_WAITING,
    COMMIT_WITHOUT_ITS_REJECTIONS
}
