package dev.millrace.chaos;

import dev.millrace.chaos.StepsBack.Step;
import dev.millrace.chaos.Workload.Weather;
import dev.millrace.testbed.Meanwhile;
import dev.millrace.testbed.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Rounds of writes and faults on one cluster. Each ends in a comparison, since a later pass would mend, and so hide, what
 * went wrong.
 */
final class Campaign {
    private static final Duration ROUND = Duration.ofSeconds(30);

    private final Setup setup;
    private final Cluster cluster;
    private final Timeline timeline;
    private final Workload workload;
    private final Connectors connectors;
    private final Counters counters;
    private final MissingDocumentWatch watch;
    private final Supervisor supervisor;
    private final Operator operator;
    private final SecondWriter secondWriter;
    private final Referee referee;
    private final Deck deck;
    private int faults;

    Campaign(Setup setup, Cluster cluster, Timeline timeline) {
        this.setup = setup;
        this.cluster = cluster;
        this.timeline = timeline;
        workload = new Workload(setup, cluster.databases()::primary, timeline);
        connectors = new Connectors(setup, cluster);
        counters = new Counters(setup.name());
        watch = new MissingDocumentWatch(cluster.search(), setup.watchedIndices(), timeline);
        supervisor = new Supervisor(connectors.both(), cluster.workers(), timeline);
        operator = new Operator(setup, cluster, connectors, counters, timeline);
        secondWriter = new SecondWriter(setup, cluster.search());
        referee = new Referee(setup, cluster, connectors, supervisor, operator, secondWriter, timeline);
        deck = new Deck(setup.faults(), setup.random("faults"));
    }

    /** Throws a {@link Finding} at the first broken promise. */
    Tally run() {
        workload.createTables(cluster.search());
        connectors.start();
        int documents = referee.requireEqual(Time.LONG.patience());
        timeline.note("loaded " + documents + " documents");
        List<Meanwhile<?>> watching = List.of(counters.watch(cluster.search()), watch.start());
        if (setup.sabotage().contains(Sabotage.LOST_DOCUMENT)) {
            cluster.search().request("DELETE", "/" + setup.index("accounts") + "/_doc/-100?refresh=true");
        }
        Random weather = setup.random("weather");
        int rounds = 0;
        int stepsBack = 0;
        try (counters;
                watch) {
            for (Duration left = setup.length(); left.compareTo(Duration.ZERO) > 0; rounds++) {
                Instant start = Instant.now();
                play(start.plus(Collections.min(List.of(ROUND, left))), Weather.draw(weather));
                left = left.minus(Duration.between(start, Instant.now()));
                timeline.note("catching up");
                documents = referee.requireEqual(setup.patience());
                referee.requireNoLoss(watch);
                cluster.databases().retireFormerPrimary();
                counters.endRound(workload.ticket());
                stepsBack = lookBack();
                timeline.note("all " + documents + " documents are right");
            }
            if (setup.faults().contains(Fault.SKIPPING_PASSES)) {
                new SkippingCheck(setup, cluster.search(), workload, referee).run();
                timeline.note("a pass has left unchanged documents alone");
            }
        }
        watching.forEach(Meanwhile::await);
        referee.requireNoLoss(watch);
        connectors.close();
        return new Tally(
                faults,
                workload.scriptsAccepted(),
                rounds,
                documents,
                watch.answers(),
                supervisor.restarts(),
                operator.requests(),
                stepsBack);
    }

    private void play(Instant end, Weather weather) {
        timeline.note("writing, in " + weather.name().toLowerCase(Locale.ROOT) + " weather");
        List<Meanwhile<?>> writers = workload.writeUntil(end, weather);
        do {
            List<Deck.Card> hand = deck.deal();
            faults += hand.size();
            hand.stream().map(this::strike).toList().forEach(Meanwhile::await);
            supervisor.look();
            referee.requireNoLoss(watch);
        } while (!setup.faults().isEmpty() && Instant.now().isBefore(end));
        writers.forEach(Meanwhile::await);
        workload.mend();
    }

    private Meanwhile<?> strike(Deck.Card card) {
        Random random = new Random(card.seed());
        Strike strike = new Strike(setup, cluster, connectors, workload, counters, secondWriter, timeline, random);
        return Meanwhile.run(() -> strike.deal(card.fault()));
    }

    /** Checks what no comparison at rest can see, and returns how often a counter has gone back. */
    private int lookBack() {
        try (Topics topics = new Topics(cluster.broker())) {
            supervisor.lookBack(topics);
            List<Step> steps = counters.stepsBack(topics);
            if (setup.mode() == Mode.EXACTLY_ONCE && !steps.isEmpty()) {
                throw new Finding(steps.size() + " counters went back; first, " + steps.get(0));
            }
            return steps.size();
        }
    }
}
