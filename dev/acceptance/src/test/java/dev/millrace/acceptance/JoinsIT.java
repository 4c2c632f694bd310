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
                pipeline.sql(shop.changes(100));
                pipeline.meanwhile(shop.changes(50));
                worker.kill();
                pipeline.finishBackground();
                pipeline.sql(shop.upheaval() + shop.changes(70));
                worker.restart();
                pipeline.sql(shop.changes(75));
                pipeline.expect(
                        "=" + pipeline.name() + "." + RandomShop.DOCUMENT,
                        RandomShop.expected(database, pipeline.name()));
            }
        }
    }
}
