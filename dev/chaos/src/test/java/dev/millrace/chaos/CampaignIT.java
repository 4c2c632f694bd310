package dev.millrace.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.testbed.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CampaignIT {
    @Test
    void aShortCampaignPassesAndOneWithoutSweepsFails() {
        // One hand of three faults, however slow the machine is.
        Setup sound = PlanTest.setups("--seed 17 --minutes 0.1 --mode exactly-once --patience 240 --few-tables"
                        + " --faults kill-worker,promote-replica,cut-search")
                .get(0);
        Setup broken = new Setup(
                0,
                sound.mode(),
                Database.Kind.MYSQL,
                Duration.ofSeconds(1),
                List.of(),
                true,
                Set.of(Sabotage.NO_SWEEPS),
                Duration.ofSeconds(2));
        Timeline timeline = new Timeline(Path.of("target/logs"), System.out::println);
        try (Servers servers = new Servers(timeline);
                Cluster cluster = Cluster.start(sound, servers, timeline)) {
            Tally tally = new Campaign(sound, cluster, timeline).run();
            assertThat(tally.faults()).isGreaterThanOrEqualTo(3);
            assertThat(tally.scripts()).isPositive();
            assertThat(tally.searches()).isGreaterThan(sound.watchedIndices().size());
            assertThat(tally.documents()).isGreaterThan(1000);

            assertThatThrownBy(new Campaign(broken, cluster, timeline)::run)
                    .isInstanceOf(Finding.class)
                    .hasMessageContainingAll("Wrong documents", "stray");
            assertThat(timeline.folder().resolve("differences.txt")).content().contains("stray in seed0.seed0.recent");
        }
    }
}
