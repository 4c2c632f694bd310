package dev.millrace.bench;

/** One run: how long its records took, and what they cost the worker. */
record Result(long records, double seconds, double cpuSeconds) {
    double rate() {
        return records / seconds;
    }

    double cpuPerMillion() {
        return cpuSeconds * 1e6 / records;
    }
}
