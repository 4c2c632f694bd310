package dev.millrace.bench;

/** A counter that starts at zero, sampled together with the clock and the servers' processor time. */
final class Trace {
    record Sample(long progress, double seconds, Cpu cpu) {}

    /** The last sample that saw nothing: starting up is not counted. */
    private Sample first;
    /** The first sample that saw the latest progress. */
    private Sample last;

    private Sample now;

    Trace(Sample before) {
        first = before;
        last = before;
        now = before;
    }

    void add(Sample sample) {
        now = sample;
        if (sample.progress() == 0) {
            first = sample;
        }
        if (sample.progress() == 0 || sample.progress() != last.progress()) {
            last = sample;
        }
    }

    long progress() {
        return now.progress();
    }

    double secondsRunning() {
        return now.seconds() - first.seconds();
    }

    double secondsAtRest() {
        return now.seconds() - last.seconds();
    }

    Result result(long records) {
        return new Result(records, last.seconds() - first.seconds(), last.cpu().minus(first.cpu()));
    }
}
