package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Topics outlive releases. Each fixture is a message's headers, an empty line and its value; none is ever edited. */
class StoredMessagesTest {
    private final MillraceConverter converter = new MillraceConverter();

    @ParameterizedTest
    @ValueSource(strings = {"change", "tombstone", "marker", "marker-as-tombstone", "probe"})
    void eachKeepsItsStamp(String name) throws IOException {
        assertThat(SeqStamp.of(open(fixture(name))))
                .isEqualTo(new SeqStamp(
                        new Origin("main", "shop", "a/b c"), 1_700_000_000_000_000_000L, 1_700_000_000_000_000_042L));
    }

    @Test
    void aChangeKeepsEveryKindOfValue() throws IOException {
        String stored = fixture("change");
        SinkRecord change = open(stored);
        Struct row = ((Struct) change.value()).getStruct(Envelope.AFTER);

        row.validate();
        assertThat(row.get("u")).isEqualTo("18446744073709551615");
        assertThat(row.getBytes("bin")).containsExactly(0xAB, 0);
        assertThat(row.schema().fields())
                .extracting(field -> ValueKind.of(field.schema()))
                .containsAll(EnumSet.range(ValueKind.BOOLEAN, ValueKind.VECTOR));
        Message again = Message.of(converter, change.valueSchema(), change.value());
        assertThat(HeaderNames.VALUE_TYPES + ": " + new String(again.types(), UTF_8) + "\n\n" + again.json())
                .isEqualTo(stored);
        assertThat(HeaderNames.isSignal(change)).isFalse();
    }

    @Test
    void aMarkerSweepsAndAProbeDoesNot() throws IOException {
        assertThat(Sweep.of(open(fixture("marker")))).isEqualTo(new Sweep(1_700_000_000_000_000_007L, 3));
        assertThat(open(fixture("marker-as-tombstone")).value())
                .isEqualTo(open(fixture("marker")).value());
        SinkRecord probe = open(fixture("probe"));
        assertThat(Sweep.of(probe)).isNull();
        assertThat(HeaderNames.isSignal(probe)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "'types: [', upgrade this one",
        "'origin: ', a sink no older than the source",
        "'sweep: ', a sink no older than the source"
    })
    void aLaterVersionIsRefusedWithTheRemedy(String beforeVersion, String remedy) throws IOException {
        String later = fixture("marker").replace(beforeVersion + 1, beforeVersion + 2);
        assertThatThrownBy(() -> {
                    SeqStamp.of(open(later));
                    Sweep.of(open(later));
                })
                .isInstanceOf(DataException.class)
                .hasMessageContaining(remedy);
    }

    private String fixture(String name) throws IOException {
        try (InputStream text = getClass().getResourceAsStream("version-1/" + name + ".txt")) {
            return new String(text.readAllBytes(), UTF_8).strip();
        }
    }

    private SinkRecord open(String message) {
        String[] parts = message.split("\n\n");
        RecordHeaders headers = new RecordHeaders();
        parts[0].lines()
                .map(line -> line.split(": ", 2))
                .forEach(pair -> headers.add(pair[0], pair[1].getBytes(UTF_8)));
        SchemaAndValue value =
                converter.toConnectData("t", headers, parts.length > 1 ? parts[1].getBytes(UTF_8) : null);
        SinkRecord record = new SinkRecord("t", 0, null, null, value.schema(), value.value(), 0);
        headers.forEach(header -> record.headers().addString(header.key(), new String(header.value(), UTF_8)));
        return record;
    }
}
