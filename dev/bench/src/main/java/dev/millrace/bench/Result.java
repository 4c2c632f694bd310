package dev.millrace.bench;

/** One run: how long its records took, and what they cost. */
record Result(long records, double seconds, Cpu cpu) {
    double rate() {
        return records / seconds;
    }

    Cpu cpuPerMillion() {
        return cpu.times(1e6 / records);
    }

    Result counting(long others) {
        return new Result(others, seconds, cpu);
    }
}
