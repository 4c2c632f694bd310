package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ValueKind;
import java.util.List;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values and ids as Logstash and go-mysql-elasticsearch write them. */
class OtherToolsTest {
    private static final String ZONE = "timezone=Asia/Shanghai";

    private final Chain logstash = Chain.of("LogstashValues", ZONE);
    private final Chain river = Chain.of("RiverValues", ZONE).then(Chain.of("RiverValues", ZONE));

    @ParameterizedTest
    @CsvSource(textBlock = """
            DATETIME,  2024-05-06T07:08:09.120,     2024-05-05T23:08:09.120Z,    2024-05-06T07:08:09+08:00, 2024-05-06 07:08:09.120
            DATETIME,  2024-05-06T07:08:09.000001,  2024-05-05T23:08:09.000001Z, 2024-05-06T07:08:09+08:00, 2024-05-06 07:08:09.000001
            TIMESTAMP, 2024-05-06T07:08:09Z,        2024-05-06T07:08:09.000Z,    2024-05-06T15:08:09+08:00, 2024-05-06 15:08:09
            DATE,      2024-05-06,                  2024-05-05T16:00:00.000Z,    2024-05-06,                2024-05-06
            STRING,    a:b\\c,                      a:b\\c,                      a:b\\c,                    a:b\\c
            """)
    void writeEachKindTheirWay(ValueKind kind, String value, String ofLogstash, String ofRiver, String id) {
        assertThat(logstash.column(kind.builder(), value)).isEqualTo(ofLogstash);
        assertThat(river.column(kind.builder(), value)).isEqualTo(ofRiver);
        assertThat(idOf(kind.builder(), value)).isEqualTo(id);
    }

    @Test
    void writeSetsAndBinaryAsText() {
        for (Chain tool : List.of(logstash, river)) {
            assertThat(tool.column(set(), List.of("a", "b"))).isEqualTo("a,b");
            assertThat(tool.column(SchemaBuilder.bytes(), "é".getBytes(UTF_8))).isEqualTo("é");
        }
        assertThat(logstash.column(ValueKind.JSON.builder(), "[1]")).isEqualTo("[1]");
        assertThat(river.column(SchemaBuilder.bool(), true)).isEqualTo(1);
        assertThat(idOf(ValueKind.DECIMAL.builder(), "100.50")).isEqualTo("100.5");
    }

    @Test
    void modifiersConcernOnlyTheirTypes() {
        Chain dates = Chain.of("RiverValues", "dates=v").then(Chain.of("RiverValues"));
        assertThat(dates.column(SchemaBuilder.int32(), 0)).isEqualTo("1970-01-01T00:00:00Z");
        assertThat(dates.column(SchemaBuilder.string(), "0")).isEqualTo("0");
        Chain lists = Chain.of("RiverValues", "lists=v").then(river);
        assertThat(lists.column(set(), List.of())).isEqualTo(List.of(""));
        assertThat(lists.column(SchemaBuilder.int32(), 5)).isEqualTo(5);
    }

    @Test
    void aMarkerKeepsItsKey() {
        assertThat(Chain.of("RiverKey")
                        .apply(Records.marker(Records.KEY.schema()))
                        .key())
                .isSameAs(Records.KEY);
    }

    private static SchemaBuilder set() {
        return SchemaBuilder.array(ValueKind.KEYWORD.builder().build());
    }

    /** Of a tombstone, which must name the same document as its row. */
    private static Object idOf(SchemaBuilder column, Object value) {
        Struct key = Records.column(column, value);
        SourceRecord tombstone = new SourceRecord(null, null, Records.TOPIC, key.schema(), key, null, null);
        return Chain.of("RiverKey", ZONE).apply(tombstone).key();
    }
}
