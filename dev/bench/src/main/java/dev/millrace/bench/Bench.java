package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.TestbedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code ./millrace bench}: Millrace beside its tuned peers, on the same servers in one run. */
public final class Bench {
    private final Rig rig;
    private boolean failed;

    private Bench(Rig rig) {
        this.rig = rig;
    }

    public static void main(String[] arguments) {
        if (List.of(arguments).contains("--help")) {
            System.out.print(Options.usage());
            return;
        }
        try {
            System.exit(run(Options.parse(List.of(arguments))) ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.printf("%s%n%n%s", e.getMessage(), Options.usage());
            System.exit(2);
        } catch (TestbedException e) {
            System.err.println("The benchmark failed: " + e.getMessage());
            System.exit(1);
        }
    }

    /** Whether every part succeeded. */
    private static boolean run(Options options) {
        try (Rig rig = new Rig(options)) {
            Bench bench = new Bench(rig);
            options.stages().stream().sorted().forEach(stage -> bench.part(stage.toString(), () -> stage.run(rig)));
            options.shapes().forEach(shape -> bench.part(shape.name(), () -> runShape(rig, shape)));
            System.out.printf("%n%s%n%n%s", rig.conditions(), rig.report().text());
            return !bench.failed;
        }
    }

    private static void runShape(Rig rig, Shape shape) {
        try (Dataset data =
                Dataset.create(rig, shape, shape.rowsOf(rig.options().rows()))) {
            new KafkaStages(rig).shape(data);
            if (shape.sinkTasks() > 0) {
                new IndexStages(rig).shape(data);
            }
        }
    }

    /** A part that fails costs only its own figures, and those so far are on disk if the run is cut short. */
    private void part(String name, Runnable work) {
        try {
            work.run();
        } catch (TestbedException e) {
            failed = true;
            System.err.printf("%s failed: %s%nThe workers' logs are in %s%n", name, e.getMessage(), Rig.file(""));
            rig.report().note(name, "failed");
            rig.closeWorkers();
        }
        Path chart = rig.options().chart();
        attempt(
                "save the report",
                () -> Files.writeString(Rig.file("report.md"), rig.report().text()));
        attempt(
                "draw " + chart,
                () -> Files.writeString(chart, Chart.draw(rig.report().ratios())));
    }
}
