package dev.millrace.cli.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cli.Cli;
import dev.millrace.cli.Shop;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplyIT {
    @TempDir
    Path folder;

    @Test
    void changesAllOrNothingAndOnlyWhatDiffers() {
        try (Shop shop = new Shop("applied", 10)) {
            shop.sink.put("batch.size", "many");
            assertThat(apply(shop).expect(2).err()).contains("applied-sink: batch.size: ", "no connector was changed");
            shop.sink.remove("batch.size");
            assertThat(Cli.run("apply", "--dry-run", "--connect", shop.url(), shop.save(folder))
                            .expect(0)
                            .out()
                            .lines())
                    .containsExactly("applied-source: create", "applied-sink: create");
            assertThat(shop.stack.worker().request("GET", "/connectors").toString())
                    .doesNotContain("applied");

            apply(shop).expect(0);
            shop.awaitMirror();

            shop.stack.worker().request("PATCH", "/connectors/applied-source/config", "{\"reread.id\": \"1\"}");
            shop.sink.put("linger.ms", "5");
            assertThat(apply(shop).expect(0).out().lines())
                    .containsExactly("applied-source: keep", "applied-sink: update linger.ms");
            assertThat(shop.stack
                            .worker()
                            .request("GET", "/connectors/applied-sink/config")
                            .path("linger.ms")
                            .asText())
                    .isEqualTo("5");
        }
    }

    private Cli apply(Shop shop) {
        return Cli.run("apply", "--connect", shop.url(), shop.save(folder));
    }
}
