package dev.millrace.bench;

/** Seconds of user and system time, by server. */
record Cpu(double worker, double database, double broker, double search) {
    Cpu minus(Cpu other) {
        return new Cpu(worker - other.worker, database - other.database, broker - other.broker, search - other.search);
    }

    Cpu times(double factor) {
        return new Cpu(worker * factor, database * factor, broker * factor, search * factor);
    }
}
