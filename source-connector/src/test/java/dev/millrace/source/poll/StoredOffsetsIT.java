package dev.millrace.source.poll;

import static dev.millrace.source.poll.Shop.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Project;
import org.junit.jupiter.api.Test;

class StoredOffsetsIT {
    /** Offsets outlive releases. This one is in the midst of a load, with its polls at the eighth row. */
    @Test
    void goesOnFromAnOffsetOfVersionOne() {
        try (Database database = Database.start(Database.Kind.MYSQL, "--default-time-zone=+08:00");
                Shop shop = new Shop(
                        database,
                        "stored_v1",
                        PollingIT.STAMPED + "INSERT INTO t SELECT n, n, FROM_UNIXTIME(n * 86400) FROM " + numbers(9))) {
            shop.source.storeOffsets(Project.resource(getClass(), "version-1.json"));
            // That version did not store the transforms, which is no reason to load again.
            shop.source.set("transforms", "r", "transforms.r.type", "org.apache.kafka.connect.transforms.RegexRouter");
            shop.start();
            shop.awaitCursor("t", "1970");
            assertThat(shop.rest("t")).containsExactlyInAnyOrder("t 6", "t 7", "t 8", "t 9");

            shop.source.storedOffsets().get(shop.partition("t")).put("version", 2L);
            assertThatThrownBy(shop::start).hasStackTraceContaining("a later release wrote it");
        }
    }
}
