package dev.millrace.chaos;

import dev.millrace.testbed.Meanwhile;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;

/** One seed on servers of its own, which are gone afterwards whatever happened. */
record Trial(Setup setup, Timeline timeline) {
    record Result(Setup setup, boolean passed, String text) {
        String summary() {
            return "seed %d, %s, %s: %s"
                    .formatted(
                            setup.seed(),
                            setup.mode(),
                            setup.database(),
                            text.lines().findFirst().orElse(""));
        }
    }

    /** Each wait has a limit of its own. This one, on top of the catching up, is for a server that hangs in a request. */
    private Duration limit() {
        return setup.length().multipliedBy(4).plusMinutes(15);
    }

    Result run() {
        timeline.note(setup.command());
        Servers servers = new Servers(timeline);
        // For the logs' sake: the servers would end with this JVM anyway.
        Runtime.getRuntime().addShutdownHook(new Thread(servers::close));
        Result result;
        try (servers) {
            result = new Result(
                    setup, true, "passed. " + Meanwhile.get(() -> play(servers)).await(limit()));
        } catch (Finding finding) {
            result = new Result(setup, false, "FAILED. " + finding.getMessage());
        } catch (RuntimeException e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            timeline.keep("gave-up.txt", trace.toString());
            result = new Result(setup, false, "GAVE UP. " + e.getMessage());
        }
        timeline.note(result.text());
        return result;
    }

    private Tally play(Servers servers) {
        try (Cluster cluster = Cluster.start(setup, servers, timeline)) {
            return new Campaign(setup, cluster, timeline).run();
        }
    }
}
