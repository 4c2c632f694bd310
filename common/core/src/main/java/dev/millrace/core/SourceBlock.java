package dev.millrace.core;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** The {@code source} field of the records of one event or chunk. Only seq differs, so the rest is written once. */
public final class SourceBlock {
    public static final Schema SCHEMA = SchemaBuilder.struct()
            .name("dev.millrace.Source")
            .field("connector", Schema.STRING_SCHEMA)
            .field("name", Schema.STRING_SCHEMA)
            .field("db", Schema.STRING_SCHEMA)
            .field("table", Schema.STRING_SCHEMA)
            .field("ts_ms", Schema.INT64_SCHEMA)
            .field("gtid", Schema.OPTIONAL_STRING_SCHEMA)
            .field("file", Schema.OPTIONAL_STRING_SCHEMA)
            .field("pos", Schema.OPTIONAL_INT64_SCHEMA)
            .field("run", Schema.INT64_SCHEMA)
            .field("seq", Schema.INT64_SCHEMA)
            .build();

    static final RowType TYPE = new RowType(SCHEMA);

    private static final int MAX_DIGITS = 20;

    private final @Nullable Object[] values;
    private final byte[] text;
    private final int seqAt;

    public SourceBlock(String connector, Origin origin, long run, Moment moment, JsonBuffer buffer) {
        values = new Object[] {
            connector,
            origin.name(),
            origin.db(),
            origin.table(),
            moment.millis(),
            moment.gtid(),
            moment.file(),
            moment.file() == null ? null : moment.position(),
            run,
            0L
        };
        try {
            byte[] withZero = TYPE.toJson(TYPE.fromValues(values), buffer);
            seqAt = withZero.length - "0}".length();
            text = Arrays.copyOf(withZero, withZero.length + MAX_DIGITS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Row with(long seq) {
        int end = NumberOutput.outputLong(seq, text, seqAt);
        text[end] = '}';
        // The row gets its values too, since any transform that is limited to some tables asks for them.
        return new Row(TYPE, Arrays.copyOf(text, end + 1), 0, end + 1, withSeq(values, seq));
    }

    static @Nullable Object[] withSeq(@Nullable Object[] values, long seq) {
        @Nullable Object[] own = new Object[values.length];
        // Copying so few references takes less time than the collector's barrier for an array copy.
        for (int i = 0; i < own.length - 1; i++) {
            own[i] = values[i];
        }
        own[own.length - 1] = seq;
        return own;
    }

    /** When a change was committed or a row was read, and for a change its place in the binlog. */
    public record Moment(
            long millis, @Nullable String gtid, @Nullable String file, long position) {
        public static Moment outsideTheLog(long millis) {
            return new Moment(millis, null, null, 0);
        }
    }
}
