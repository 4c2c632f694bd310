package dev.millrace.source.poll;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.testbed.SettingsReference;
import dev.millrace.testbed.SourceRun;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MySqlPollSettingsTest {
    private static final Map<String, String> GOOD = Map.of(
            "database.hostname", "127.0.0.1",
            "database.user", "u",
            "topic.prefix", "p",
            "tracking.column", "at",
            "statement", "SELECT :x",
            "statement.name", " shop . v\r\n",
            "statement.key.columns", "id, ",
            "statement.parameters", "{\"x\": null}");

    @Test
    void theReferenceListsEverySettingAndItsDefault() {
        assertThat(Path.of("../docs/settings/polling-source.md"))
                .content(UTF_8)
                .endsWith(SettingsReference.markdown(MySqlPollSettings.definition()));
    }

    @Test
    void aStatementAloneCapturesNoTable() {
        MySqlPollSettings settings = MySqlPollSettings.of(GOOD);

        assertThat(settings.statement().id()).isEqualTo(new TableId("shop", "v"));
        assertThat(settings.statement().keyColumns()).containsExactly("id");
        assertThat(settings.filter()).rejects(new TableId("shop", "t"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "tracking.column | ' '",
                "statement | SELECT 1 LIMIT 5",
                "statement.name | v",
                "statement.key.columns | ','",
                "statement.parameters | {}",
                "statement.parameters | {\"x\": [1]}",
                "statement.parameters | x => 1"
            })
    void aMalformedSettingIsReportedOnItself(String setting, String value) {
        assertThat(new SourceRun(MySqlPollingSourceConnector::new, GOOD)
                        .set(setting, value)
                        .problems())
                .containsOnlyKeys(setting);
    }

    @Test
    void offsetsAreCheckedBeforeTheyAreStored() {
        MySqlPollingSourceConnector connector = new MySqlPollingSourceConnector();
        Map<String, ?> partition = Map.of("server", "p", "table", "shop.v");

        assertThat(connector.alterOffsets(GOOD, Map.of(partition, Map.of("cursor", "7"))))
                .isTrue();
        assertThatThrownBy(() -> connector.alterOffsets(GOOD, Map.of(partition, Map.of("seq", "x"))))
                .hasMessageContaining("seq");
        assertThatThrownBy(() -> connector.alterOffsets(GOOD, Map.of(Map.of("server", "p"), Map.of("cursor", "7"))))
                .hasMessageContaining("\"table\"");
    }

    @ParameterizedTest
    @CsvSource({"shop, orders", "a.b, c", "a, b.c", "a\\, .b"})
    void aTablesNameLeadsBackToIt(String db, String table) {
        assertThat(PolledMySql.idOf(PolledMySql.nameOf(new TableId(db, table)))).isEqualTo(new TableId(db, table));
    }
}
