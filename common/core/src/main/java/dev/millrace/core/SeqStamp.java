package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A record's place in the one order.
 *
 * @param run the seq at which the source task that emitted it started, so a later run has a higher one
 * @param seq rises by emission order, across runs too
 */
public record SeqStamp(Origin origin, long run, long seq) {
    /**
     * A source's seqs are multiples of this. Another program's write raises a document's version by one, so the sink
     * can tell such a version from ours even where only a tombstone is left.
     */
    public static final long SEQ_STEP = 256;

    private static final String VERSION = "1";

    /** Records come in long runs of one origin, and encoding it anew for each would take as long as all their JSON. */
    private static volatile Spelling recent = Spelling.of(new Origin("", "", ""), 0);

    /** Null for records that are not ours. Headers come first: a plain row may have a column named source. */
    public static @Nullable SeqStamp of(ConnectRecord<?> record) {
        String originHeader = HeaderNames.text(record, HeaderNames.ORIGIN);
        String seqHeader = originHeader == null ? null : HeaderNames.text(record, HeaderNames.SEQ);
        if (originHeader != null && seqHeader != null) {
            return parse(originHeader, seqHeader);
        }
        Object source = Envelope.field(record.value(), Envelope.SOURCE);
        if (Envelope.field(source, "seq") instanceof Number seq
                && Envelope.field(source, "run") instanceof Number run
                && Envelope.field(source, "name") instanceof String name
                && Envelope.field(source, "db") instanceof String db
                && Envelope.field(source, "table") instanceof String table) {
            return new SeqStamp(new Origin(name, db, table), run.longValue(), seq.longValue());
        }
        return null;
    }

    /** The value of {@link HeaderNames#ORIGIN}, which is the same for a whole run of one origin. */
    public static String originHeader(Origin origin, long run) {
        Spelling known = recent;
        if (known.run != run || !known.origin.equals(origin)) {
            known = Spelling.of(origin, run);
            recent = known;
        }
        return known.header;
    }

    public void addTo(Headers headers) {
        headers.addString(HeaderNames.ORIGIN, originHeader(origin, run)).addString(HeaderNames.SEQ, Long.toString(seq));
    }

    private static SeqStamp parse(String origin, String seq) {
        try {
            Spelling known = recent;
            if (!known.header.equals(origin)) {
                known = Spelling.parse(origin);
                recent = known;
            }
            return new SeqStamp(known.origin, known.run, Long.parseLong(seq));
        } catch (IllegalArgumentException e) {
            throw HeaderNames.unreadable(HeaderNames.ORIGIN + " or " + HeaderNames.SEQ, e);
        }
    }

    private record Spelling(Origin origin, long run, String header) {
        static Spelling of(Origin origin, long run) {
            String header = String.join(
                    "/",
                    VERSION,
                    Long.toString(run),
                    URLEncoder.encode(origin.name(), UTF_8),
                    URLEncoder.encode(origin.db(), UTF_8),
                    URLEncoder.encode(origin.table(), UTF_8));
            return new Spelling(origin, run, header);
        }

        static Spelling parse(String header) {
            String[] parts = header.split("/", -1);
            if (parts.length != 5 || !parts[0].equals(VERSION)) {
                throw new IllegalArgumentException("not format " + VERSION);
            }
            Origin origin = new Origin(
                    URLDecoder.decode(parts[2], UTF_8),
                    URLDecoder.decode(parts[3], UTF_8),
                    URLDecoder.decode(parts[4], UTF_8));
            return new Spelling(origin, Long.parseLong(parts[1]), header);
        }
    }
}
