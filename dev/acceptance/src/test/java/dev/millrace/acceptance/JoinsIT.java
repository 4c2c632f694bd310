package dev.millrace.acceptance;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.RandomShop;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Worker;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JoinsIT {
    private static final long SEED = Long.getLong("millrace.seed", 11);

    @Test
    void randomChangesAndWorkerKillsLeaveEveryDocumentRight() {
        Stack stack = SharedStack.get();
        Database database = stack.database();
        RandomShop shop = new RandomShop(new Random(SEED));
        try (Worker worker = Worker.start(stack.broker());
                Pipeline pipeline = new Pipeline(stack.with(worker), "random_joins")) {
            pipeline.source().settings().putAll(RandomShop.settings(pipeline.name()));
            pipeline.sql(RandomShop.TABLES + shop.changes(200));
            pipeline.start();
            for (int kill = 0; kill < 2; kill++) {
                StringBuilder script = new StringBuilder();
                for (int burst = 0; burst < 40; burst++) {
                    script.append(burst == 10 ? shop.upheaval() : shop.changes(5))
                            .append("DO SLEEP(0.1);");
                }
                pipeline.sql(shop.changes(100));
                pipeline.meanwhile(script.toString());
                worker.kill();
                worker.restart();
                pipeline.finishBackground();
                pipeline.expect(
                        "=" + pipeline.name() + "." + RandomShop.DOCUMENT,
                        RandomShop.expected(database, pipeline.name()));
            }
        }
    }
}
