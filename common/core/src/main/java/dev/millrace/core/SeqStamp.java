package dev.millrace.core;

import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A record's origin and its place in the order of that source's records.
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

    private static final String BOTH_HEADERS = HeaderNames.ORIGIN + " or " + HeaderNames.SEQ;

    /** Many records in a row have one origin, and encoding it for each would take as long as writing their JSON. */
    private static volatile OriginHeader recent = OriginHeader.of(new Origin("", "", ""), 0);

    /** Returns null for a record that is not ours. Headers come first, since a plain row may have a column named source. */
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

    public void addTo(Headers headers) {
        OriginHeader known = recent;
        if (known.run != run || !known.origin.equals(origin)) {
            known = OriginHeader.of(origin, run);
            recent = known;
        }
        headers.addString(HeaderNames.ORIGIN, known.header).addString(HeaderNames.SEQ, Long.toString(seq));
    }

    private static SeqStamp parse(String origin, String seq) {
        OriginHeader known = recent;
        if (!known.header.equals(origin)) {
            known = HeaderNames.parse(BOTH_HEADERS, origin, parts -> {
                long run = Long.parseLong(parts.next());
                return OriginHeader.of(
                        new Origin(parts.next(), parts.next(), parts.next(), parts.hasNext() ? parts.next() : ""), run);
            });
            recent = known;
        }
        try {
            return new SeqStamp(known.origin, known.run, Long.parseLong(seq));
        } catch (NumberFormatException e) {
            throw HeaderNames.unreadable(BOTH_HEADERS, e);
        }
    }

    /** An origin and a run, with the text that {@link HeaderNames#ORIGIN} has for them. */
    private record OriginHeader(Origin origin, long run, String header) {
        static OriginHeader of(Origin origin, long run) {
            List<?> parts = List.of(run, origin.name(), origin.db(), origin.table(), origin.shard());
            return new OriginHeader(
                    origin, run, HeaderNames.join(origin.shard().isEmpty() ? parts.subList(0, 4) : parts));
        }
    }
}
