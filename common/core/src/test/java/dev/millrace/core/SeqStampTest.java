package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeqStampTest {
    private static final SeqStamp STAMP = new SeqStamp(new Origin("p", "shop", "t"), 5, 7);

    /** The record that a sink gets after Connect's default header converter, which guesses types. */
    static SinkRecord received(Consumer<Headers> writer) {
        Headers sent = new ConnectHeaders();
        writer.accept(sent);
        SinkRecord record = record(null);
        SimpleHeaderConverter converter = new SimpleHeaderConverter();
        for (Header header : sent) {
            byte[] bytes = converter.fromConnectHeader("t", header.key(), header.schema(), header.value());
            record.headers().add(header.key(), converter.toConnectHeader("t", header.key(), bytes));
        }
        return record;
    }

    static SinkRecord record(Object value) {
        return new SinkRecord("t", 0, null, null, null, value, 0);
    }

    private static Row change(SeqStamp stamp) {
        Row source = new SourceBlock(
                        "mysql", stamp.origin(), stamp.run(), SourceBlock.Moment.outsideTheLog(1), new JsonBuffer())
                .with(stamp.seq());
        return new Envelope("t", Envelope.row("t").build()).of(Op.MARKER, null, null, source, 2L);
    }

    @Test
    void anyStampComesBackFromHeadersAndFromASourceBlock() {
        Samples samples = new Samples(4);
        MillraceConverter converter = new MillraceConverter();
        for (int round = 0; round < 1_000; round++) {
            long seq = samples.random().nextLong(Long.MAX_VALUE) >> (round % 63);
            SeqStamp stamp =
                    new SeqStamp(new Origin(samples.text(), samples.text() + "%+", samples.text()), seq / 2, seq);
            Row change = change(stamp);
            Message message = Message.of(converter, change.schema(), change);

            assertThat(SeqStamp.of(received(stamp::addTo))).isEqualTo(stamp);
            assertThat(SeqStamp.of(record(message.readBy(converter).value()))).isEqualTo(stamp);
            assertThat(SeqStamp.of(record(
                            new Message(null, message.body()).readBy(converter).value())))
                    .isEqualTo(stamp);
        }
    }

    @Test
    void readsHeadersThatArriveAsBytes() {
        SinkRecord record = record(null);
        record.headers()
                .addBytes(HeaderNames.ORIGIN, "1/5/p/shop/t".getBytes(UTF_8))
                .addBytes(HeaderNames.SEQ, new byte[] {'7'});
        assertThat(SeqStamp.of(record)).isEqualTo(STAMP);
    }

    @Test
    void othersRecordsHaveNone() {
        assertThat(SeqStamp.of(record(null))).isNull();
        assertThat(SeqStamp.of(record("text"))).isNull();
        assertThat(SeqStamp.of(record(Map.of("source", Map.of("name", "p", "db", "shop", "table", "t")))))
                .isNull();
    }

    @Test
    void aPlainRowsColumnNamedSourceIsNoSourceBlock() {
        SinkRecord record = record(Map.of("source", Map.of("name", "x", "db", "y", "table", "z", "run", 9, "seq", 9)));
        STAMP.addTo(record.headers());
        assertThat(SeqStamp.of(record)).isEqualTo(STAMP);
    }

    @ParameterizedTest
    @CsvSource({
        "2/5/p/shop/t, 7",
        "1/5/p/shop, 7",
        "1/x/p/shop/t, 7",
        "1/5/p/%/t, 7",
        "1/5/p/shop/t, 9223372036854775808"
    })
    void refusesDamagedHeaders(String origin, String seq) {
        SinkRecord record = received(
                headers -> headers.addString(HeaderNames.ORIGIN, origin).addString(HeaderNames.SEQ, seq));
        assertThatThrownBy(() -> SeqStamp.of(record))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("header.converter");
    }

    @Test
    void theRowsOfOneSourceBlockKeepTheirOwnSeq() {
        SourceBlock block = new SourceBlock(
                "mysql", STAMP.origin(), 5, new SourceBlock.Moment(1, "g:1", "bin.1", 4), new JsonBuffer());
        List<Long> seqs = List.of(Long.MAX_VALUE, 0L, Long.MIN_VALUE, 12L);
        List<Row> rows = seqs.stream().map(block::with).toList();
        assertThat(rows).map(row -> row.getInt64("seq")).isEqualTo(seqs);
        assertThat(rows)
                .map(row -> row.get("gtid") + " " + row.get("file") + " " + row.get("pos"))
                .containsOnly("g:1 bin.1 4");
    }
}
