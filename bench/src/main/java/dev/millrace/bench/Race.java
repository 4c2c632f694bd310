package dev.millrace.bench;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Sets one of Millrace's runs against others. */
record Race(Rig rig) {
    /** Someone's way to do some work. */
    record Entry(String work, String who, Contender side, Function<Run, Result> runner) {
        Run run(Rig rig, int number) {
            String name = (work + " " + who).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
            return new Run(rig, name + "_" + number, number == 0);
        }
    }

    /**
     * Runs the entries that were chosen and have no result yet, and reports the first one's ratio to each other. They
     * take turns, so that a drift in the machine's speed meets all.
     */
    void run(List<Entry> entries) {
        List<Entry> due = entries.stream()
                .filter(entry -> rig.options().contenders().contains(entry.side()))
                .filter(entry -> rig.report().best(entry).isEmpty())
                .toList();
        for (int number = rig.options().warmUp().isZero() ? 1 : 0;
                number <= rig.options().runs();
                number++) {
            for (Entry entry : due) {
                take(entry, number);
            }
        }
        entries.stream().skip(1).forEach(other -> rig.report().compare(entries.get(0), other));
    }

    private void take(Entry entry, int number) {
        Run run = entry.run(rig, number);
        Result result = entry.runner().apply(run);
        System.err.printf(
                Locale.ROOT,
                "%tT %s, %s, %s: %,.0f records/s in %.1f s%n",
                System.currentTimeMillis(),
                entry.work(),
                entry.who(),
                run.warmUp() ? "warm-up" : "run " + number,
                result.rate(),
                result.seconds());
        if (!run.warmUp()) {
            rig.report().add(entry, result);
        }
    }
}
