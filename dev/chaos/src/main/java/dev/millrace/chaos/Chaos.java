package dev.millrace.chaos;

import dev.millrace.chaos.Trial.Result;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code ./millrace chaos}. */
@Command(
        name = "./millrace chaos",
        sortOptions = false,
        description = "Runs random writes and faults on a real cluster, and compares the indices with the tables.")
public final class Chaos implements Callable<Integer> {
    private static final Pattern SEEDS = Pattern.compile("(\\d{1,15})(?:\\s*-\\s*(\\d{1,15}))?");
    private static final int MOST_SEEDS = 10_000;

    @Option(names = "--seed", paramLabel = "N[-M]", description = "a seed, or a range of them (${DEFAULT-VALUE})")
    private String seeds = "1";

    @Option(names = "--minutes", paramLabel = "M", description = "of writes and faults for each seed (5)")
    private double minutes = 5;

    @Option(
            names = "--mode",
            split = ",",
            paramLabel = "MODE",
            description = "${COMPLETION-CANDIDATES}; several take turns (default)")
    private List<Mode> modes = List.of(Mode.DEFAULT);

    @Option(
            names = "--database",
            split = ",",
            paramLabel = "KIND",
            description = "${COMPLETION-CANDIDATES}; several take turns (mysql)")
    private List<Database.Kind> databases = List.of(Database.Kind.MYSQL);

    @Option(names = "--faults", split = ",", paramLabel = "FAULT", description = "${COMPLETION-CANDIDATES} (all)")
    private List<Fault> faults = List.of(Fault.values());

    @Option(names = "--few-tables", description = "only plain tables and joined documents, which start sooner")
    private boolean fewTables;

    @Option(names = "--parallel", paramLabel = "K", description = "seeds at once, each with about 3 GB of memory (1)")
    private int parallel = 1;

    @Option(
            names = "--patience",
            paramLabel = "SECONDS",
            description = "how long an index may stay wrong once the source has caught up (90)")
    private int patience = 90;

    @Option(
            names = "--sabotage",
            split = ",",
            paramLabel = "HARM",
            description = "${COMPLETION-CANDIDATES}; each makes one check fail")
    private List<Sabotage> sabotage = List.of();

    @Option(names = "--no-sweeps", description = "short for --sabotage no-sweeps")
    private boolean noSweeps;

    @Option(names = "--help", usageHelp = true, description = "show this")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Chaos()).setCaseInsensitiveEnumValuesAllowed(true);
    }

    @Override
    public Integer call() throws InterruptedException, ExecutionException {
        List<Callable<Result>> trials = setups().stream()
                .<Callable<Result>>map(setup -> () -> run(setup))
                .toList();
        ExecutorService lanes = Executors.newFixedThreadPool(parallel);
        List<Result> results = new ArrayList<>();
        for (Future<Result> result : lanes.invokeAll(trials)) {
            results.add(result.get());
        }
        lanes.shutdown();
        long passed = results.stream().filter(Result::passed).count();
        System.out.println();
        results.forEach(result -> System.out.println(result.summary()));
        System.out.printf("%d of %d seeds passed.%n", passed, results.size());
        return passed == results.size() ? 0 : 1;
    }

    List<Setup> setups() {
        Matcher range = SEEDS.matcher(seeds.strip());
        require(range.matches(), "--seed takes a number or a range, such as 7 or 1-20");
        long first = Long.parseLong(range.group(1));
        long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
        require(first <= last && last - first < MOST_SEEDS, "--seed takes a rising range of at most " + MOST_SEEDS);
        require(minutes >= 0.01 && minutes <= 1440, "--minutes takes 0.01 to 1440");
        require(parallel > 0 && patience > 0, "--parallel and --patience take 1 or more");
        List<Fault> needy = faults.stream().filter(Fault::needsParcels).toList();
        require(!fewTables || needy.isEmpty(), "--few-tables needs --faults without " + needy);
        Set<Sabotage> harm = new TreeSet<>(sabotage);
        if (noSweeps) {
            harm.add(Sabotage.NO_SWEEPS);
        }
        return LongStream.rangeClosed(first, last)
                .mapToObj(seed -> new Setup(
                        seed,
                        modes.get((int) (seed - first) % modes.size()),
                        databases.get((int) (seed - first) / modes.size() % databases.size()),
                        Duration.ofMillis(Math.round(minutes * 60_000)),
                        faults,
                        fewTables,
                        harm,
                        Duration.ofSeconds(patience)))
                .toList();
    }

    private static Result run(Setup setup) {
        String name = setup.name() + "-" + setup.mode() + "-" + setup.database();
        Path folder = Project.root().resolve("target/chaos").resolve(name);
        Timeline timeline = new Timeline(folder, line -> System.out.println("seed " + setup.seed() + "  " + line));
        Result result = new Trial(setup, timeline).run();
        if (!result.passed()) {
            System.out.printf(
                    "%nSeed %d did not pass. Its timeline:%n%sThe logs are in %s%n%n",
                    setup.seed(), timeline.text(), folder);
        }
        return result;
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(new CommandLine(this), message);
        }
    }
}
