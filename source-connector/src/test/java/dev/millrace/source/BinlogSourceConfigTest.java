package dev.millrace.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.testbed.SettingsReference;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.api.Test;

class BinlogSourceConfigTest {
    private static final Map<String, String> LEAST =
            Map.of("database.hostname", "127.0.0.1", "database.user", "u", "topic.prefix", "p");

    @Test
    void theReferenceListsEverySettingAndItsDefault() {
        assertThat(Path.of("../docs/settings/source.md"))
                .content(UTF_8)
                .endsWith(SettingsReference.markdown(BinlogSourceConfig.definition()));
    }

    @Test
    void spacesLetterCaseAndLineEndsDoNotMatter() {
        BinlogSourceSettings settings = BinlogSourceSettings.of(with(Map.of(
                "topic.prefix", " main\r\n",
                "table.include.list", " shop\\.a ,\r\n shop\\.b,",
                "snapshot.mode", " No_Data ",
                "event.gap.handling.mode", "FAIL ",
                "tombstones.on.delete", " False")));

        assertThat(settings.emit().topicPrefix()).isEqualTo("main");
        assertThat(settings.filter()).accepts(new TableId("shop", "a"), new TableId("shop", "b"));
        assertThat(settings.rereads().firstLoads()).isFalse();
        assertThat(settings.stream().stopsAtGaps()).isTrue();
        assertThat(settings.emit().tombstones()).isFalse();
    }

    @Test
    void eachMalformedSettingIsReportedOnItself() {
        Map<String, String> bad = Map.of(
                "topic.prefix", "my shop",
                "table.include.list", "*.orders",
                "snapshot.mode", "sometimes",
                "reread.keys", "{\"shop.a\": 7}",
                "database.server.id", "0",
                "database.port", "http");

        assertThat(new MySqlSourceConnector().validate(with(bad)).configValues())
                .filteredOn(value -> !value.errorMessages().isEmpty())
                .extracting(ConfigValue::name)
                .containsExactlyInAnyOrderElementsOf(bad.keySet());
    }

    @Test
    void anOffsetUnderAnotherPartitionIsRefused() {
        Map<Map<String, ?>, Map<String, ?>> offsets = Map.of(Map.of("server", "q"), Map.of("file", "b.1", "pos", 4));

        assertThatThrownBy(() -> new MySqlSourceConnector().alterOffsets(LEAST, offsets))
                .hasMessageContaining("{\"server\": \"p\"}");
    }

    private static Map<String, String> with(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(LEAST);
        all.putAll(more);
        return all;
    }
}
