package dev.millrace.source.mysql.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.ParsedSettings;
import dev.millrace.source.mysql.column.RenderOptions;
import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            column.exclude.list        | shop.*.(       | not a regular expression
            message.key.columns        | shop.orders    | a table, a colon and each column once
            message.key.columns        | shop.orders:   | a table, a colon and each column once
            message.key.columns        | a.b:id,ID      | a table, a colon and each column once
            message.key.columns        | *.orders:id    | not a regular expression
            datetime.timezone          | Mars/Olympus   | such as Europe/Berlin
            field.name.adjustment.mode | protobuf       | AVRO_UNICODE
            """)
    void aBadSettingIsRefusedByName(String setting, String value, String advice) {
        assertThatThrownBy(() -> Rig.shaping(setting, value))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(setting, advice);
    }

    @Test
    void byDefaultEverythingIsSentAsItIs() {
        ColumnSettings shaping = Rig.shaping();
        TableId table = new TableId("shop", "order-items_2");
        assertThat(shaping.includes(table, "any")).isTrue();
        assertThat(shaping.keyColumns(table)).isEmpty();
        assertThat(shaping.fieldName("größe")).isEqualTo("größe");
        assertThat(shaping.rendering()).isEqualTo(new RenderOptions(null, false));
        assertThat(shaping.topic(table)).isEqualTo("p.shop.order-items_2");
    }

    @ParameterizedTest
    @CsvSource({"größe, gr__e, gr_u00f6_u00dfe", "a_b, a_b, a_u005fb", "1st, _1st, _1st", "$, _, _u0024"})
    void fieldNamesCanBeMadeLegalForAvro(String column, String avro, String avroUnicode) {
        assertThat(Rig.shaping(ColumnSettings.FIELD_NAMES, " Avro ").fieldName(column))
                .isEqualTo(avro);
        assertThat(Rig.shaping(ColumnSettings.FIELD_NAMES, "avro_unicode").fieldName(column))
                .isEqualTo(avroUnicode);
    }

    @Test
    void topicsAreLegalAndDifferForDifferentTables() {
        List<TableId> tables = List.of(
                new TableId("shop", "订单"),
                new TableId("shop", "用户"),
                new TableId("shop", "__"),
                new TableId("a.b", "c"),
                new TableId("a", "b.c"),
                new TableId("a_b", "c"),
                new TableId("d".repeat(64), "t".repeat(63) + 1),
                new TableId("d".repeat(64), "t".repeat(63) + 2));
        for (String prefix : List.of("p", "p".repeat(150))) {
            ConfigDef definition = new ConfigDef();
            ColumnSettings.define(definition);
            ColumnSettings settings =
                    ColumnSettings.from(new ParsedSettings(definition, Map.of()).throwIfAny(), prefix);
            assertThat(tables.stream().map(settings::topic))
                    .doesNotHaveDuplicates()
                    .allMatch(topic -> topic.matches("[a-zA-Z0-9._-]{1,249}"));
        }
    }
}
