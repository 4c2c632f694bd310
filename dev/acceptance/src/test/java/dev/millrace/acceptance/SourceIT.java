package dev.millrace.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Topics;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Uses of the source that a SQL case cannot describe. */
class SourceIT {
    private static final String TWO_ROWS =
            "CREATE TABLE t (id INT PRIMARY KEY, a INT); INSERT INTO t VALUES (1, 1), (2, 2)";

    /** An evicted reader reconnects and catches up, so only its connection's id shows the eviction. */
    @OnEachDatabase
    void twoConnectorsOnOneServerKeepTheirConnections(Kind kind) {
        try (Database database = Database.start(kind);
                Pipeline first = new Pipeline(SharedStack.get().with(database), "first");
                Pipeline second = new Pipeline(SharedStack.get().with(database), "second")) {
            first.sql(TWO_ROWS);
            second.sql(TWO_ROWS);
            first.start();
            List<List<String>> alone = binlogReaders(database);
            second.start();
            for (Pipeline pipeline : List.of(first, second)) {
                pipeline.sql("DELETE FROM t WHERE id = 1");
                pipeline.mirror("t");
            }
            assertThat(alone).hasSize(1);
            assertThat(binlogReaders(database)).hasSize(2).containsAll(alone);
        }
    }

    @Test
    void initialOnlyLoadsAndThenLeavesTheTableAlone() {
        Stack stack = SharedStack.get();
        try (Pipeline pipeline = new Pipeline(stack, "initial_only")) {
            pipeline.sql(TWO_ROWS);
            pipeline.source().set("snapshot.mode", "initial_only");
            Documents loaded = Documents.inTable(stack.database(), pipeline.name(), "t");
            pipeline.launch();
            pipeline.await(() -> loaded.differenceFrom(Documents.inIndex(stack.search(), pipeline.index("t"))));

            pipeline.stop();
            pipeline.sql("INSERT INTO t VALUES (3, 3)");
            pipeline.launch();
            // No record will come to mark the moment, but the task says when it has decided to read nothing.
            Pipeline.PATIENT
                    .watching(pipeline.source().connector())
                    .until("the task rests", () -> stack.worker().log().contains("All tables are loaded already"));
            try (Topics topics = new Topics(stack.broker())) {
                assertThat(topics.changeOffsets(pipeline.topic("t"))).hasSize(2);
            }
            assertThat(loaded.differenceFrom(Documents.inIndex(stack.search(), pipeline.index("t"))))
                    .isEmpty();
        }
    }

    private static List<List<String>> binlogReaders(Database database) {
        return database.query("SELECT id FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'");
    }
}
