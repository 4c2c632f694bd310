package dev.millrace.source.emit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.MillraceConverter;
import dev.millrace.core.Sweep;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class SignalFormatTest {
    private static final Map<String, ?> ENVELOPE = Map.of("op", "m", "source", Map.of("table", "t"), "after", Map.of());

    private final SignalFormat format = new SignalFormat(topics -> Set.of("plain"));
    private final MillraceConverter converter = new MillraceConverter();

    @Test
    void aMarkerIsATombstoneInKafkaAndWholeAgainForTheSinksTransforms() {
        Headers headers = new RecordHeaders();

        assertThat(written(marker("plain", ENVELOPE), headers)).isNull();
        assertThat(converter.toConnectData("plain", headers, null).value()).isEqualTo(ENVELOPE);
    }

    @Test
    void aMarkerIsEmptyWhereCompactionWouldRemoveATombstone() {
        Headers headers = new RecordHeaders();

        assertThat(written(marker("compacted", ENVELOPE), headers)).isEmpty();
        assertThat(converter.toConnectData("compacted", headers, new byte[0]).value())
                .isEqualTo(ENVELOPE);

        format.noteWritten(marker("plain", ENVELOPE), "compacted");
        assertThat(written(marker("plain", ENVELOPE), new RecordHeaders())).isEmpty();
    }

    @Test
    void aMarkerKeepsAValueThatATransformHasGivenIt() {
        assertThat(written(marker("plain", Map.of("type", "QUERY")), new RecordHeaders()))
                .isNotEmpty();
    }

    private byte[] written(SourceRecord record, Headers headers) {
        format.askForTombstones(List.of(record));
        record.headers()
                .forEach(header ->
                        headers.add(header.key(), header.value().toString().getBytes(UTF_8)));
        return converter.fromConnectData(record.topic(), headers, null, record.value());
    }

    private static SourceRecord marker(String topic, Object value) {
        SourceRecord record = new SourceRecord(Map.of(), Map.of(), topic, null, value);
        new Sweep(256, 1).addTo(record.headers());
        return record;
    }
}
