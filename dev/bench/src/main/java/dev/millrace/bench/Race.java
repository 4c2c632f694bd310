package dev.millrace.bench;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Sets one of Millrace's runs against others. */
record Race(Rig rig) {
    private static final int MOST_WARM_UPS = 3;
    private static final int FIRST_WARM_UP_STRETCH = 3;

    /** Someone's way to do some work. */
    record Entry(String work, String who, Contender side, Function<Run, Result> runner) {}

    /**
     * Runs the entries that were chosen and have no result yet, and reports the first one's ratio to each other. They
     * take turns, so that a drift in the machine's speed meets all.
     */
    void run(List<Entry> entries) {
        List<Entry> due = entries.stream()
                .filter(entry -> rig.options().contenders().contains(entry.side()))
                .filter(entry -> rig.report().best(entry).isEmpty())
                .toList();
        // On two busy cores, the JVM's compiler takes half a minute over code that is new to it.
        int stretch = due.stream().map(Entry::who).allMatch(rig.report()::knows) ? 1 : FIRST_WARM_UP_STRETCH;
        due.forEach(entry -> warmUp(entry, stretch));
        for (int number = 1; number <= rig.options().runs(); number++) {
            for (Entry entry : due) {
                rig.report().add(entry, take(entry, "run " + number, false));
            }
        }
        entries.stream().skip(1).forEach(other -> rig.report().compare(entries.get(0), other));
    }

    /** The faster entry goes several times, since the JVM's compiler needs time as well as records. */
    private void warmUp(Entry entry, int stretch) {
        long wanted = stretch * rig.options().warmUp().toSeconds();
        double seconds = 0;
        for (int number = 1; number <= stretch * MOST_WARM_UPS && seconds < wanted; number++) {
            seconds += take(entry, "warm-up " + number, true).seconds();
        }
    }

    private Result take(Entry entry, String turn, boolean warmUp) {
        String title = String.join(", ", entry.work(), entry.who(), turn);
        String name = title.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
        rig.rotateLogs();
        Result result = entry.runner().apply(new Run(rig, name, warmUp));
        System.err.println(Report.format(
                "%tT %s: %,.0f records/s in %.1f s",
                System.currentTimeMillis(), title, result.rate(), result.seconds()));
        return result;
    }
}
