package dev.millrace.source.binlog.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.source.mysql.connection.ByteReader;
import dev.millrace.source.mysql.connection.Jdbc;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ranges of transaction numbers by {@code uuid} or {@code uuid:tag}.  */
record MySqlGtids(Map<String, List<Range>> bySource) implements Gtids {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,19})(?:-(\\d{1,19}))?");
    private static final Pattern TAG = Pattern.compile("[a-z_][a-z0-9_]{0,31}");
    private static final int UUID_LENGTH = 36;
    /** These bits in the count of sources mark the encoding that has tags. */
    private static final long TAGGED = 1L << 56 | 1;

    static Gtids parse(String text) {
        Map<String, List<Range>> bySource = new TreeMap<>();
        for (String item :
                text.isEmpty() ? new String[0] : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            String[] parts = item.split(":", -1);
            require(parts.length > 1 && UUID_TEXT.matcher(parts[0]).matches(), item);
            String source = parts[0];
            for (String part : Arrays.asList(parts).subList(1, parts.length)) {
                Matcher range = RANGE.matcher(part);
                if (range.matches()) {
                    long first = Long.parseUnsignedLong(range.group(1));
                    long last = range.group(2) == null ? first : Long.parseUnsignedLong(range.group(2));
                    bySource.computeIfAbsent(source, unused -> new ArrayList<>())
                            .add(new Range(first, last));
                } else {
                    require(TAG.matcher(part).matches(), item);
                    source = parts[0] + ":" + part;
                }
            }
        }
        bySource.values().forEach(MySqlGtids::merge);
        return new MySqlGtids(bySource);
    }

    /** Reads the form that a file's first events and the dump command use. */
    static Gtids decode(ByteReader in) {
        long header = in.unsigned(8);
        long format = header >>> 56;
        if (format > 1) {
            throw new IllegalArgumentException("its GTIDs are in format " + format + ", which Millrace does not know");
        }
        boolean tagged = format == 1;
        Map<String, List<Range>> bySource = new TreeMap<>();
        for (long sources = tagged ? (header ^ TAGGED) >>> 8 : header; sources > 0; sources--) {
            String source = source(in.bytes(16), in.bytes(tagged ? in.varint() : 0));
            for (long ranges = in.unsigned(8); ranges != 0; ranges--) {
                bySource.computeIfAbsent(source, unused -> new ArrayList<>())
                        .add(new Range(in.unsigned(8), in.unsigned(8) - 1));
            }
        }
        bySource.values().forEach(MySqlGtids::merge);
        return new MySqlGtids(bySource);
    }

    static Gtid gtid(byte[] uuid, byte[] tag, long number) {
        return new Gtid(source(uuid, tag), number, false);
    }

    private static String source(byte[] uuid, byte[] tag) {
        ByteBuffer halves = ByteBuffer.wrap(uuid);
        String text = new UUID(halves.getLong(), halves.getLong()).toString();
        if (tag.length == 0) {
            return text;
        }
        String name = new String(tag, US_ASCII);
        if (!TAG.matcher(name).matches()) {
            throw new IllegalArgumentException("it has a GTID whose tag is not a name");
        }
        return text + ":" + name;
    }

    byte[] encode() {
        boolean tagged = bySource.keySet().stream().anyMatch(source -> source.length() > UUID_LENGTH);
        int room = bySource.values().stream()
                .mapToInt(ranges -> 64 + 16 * ranges.size())
                .sum();
        ByteBuffer out = ByteBuffer.allocate(8 + room).order(ByteOrder.LITTLE_ENDIAN);
        out.putLong(tagged ? TAGGED | (long) bySource.size() << 8 : bySource.size());
        bySource.forEach((source, ranges) -> {
            out.put(HexFormat.of().parseHex(source.substring(0, UUID_LENGTH).replace("-", "")));
            if (tagged) {
                String tag = source.substring(Math.min(source.length(), UUID_LENGTH + 1));
                out.put((byte) (tag.length() << 1)).put(tag.getBytes(US_ASCII));
            }
            out.putLong(ranges.size());
            ranges.forEach(range -> out.putLong(range.first).putLong(range.last + 1));
        });
        return Arrays.copyOf(out.array(), out.position());
    }

    @Override
    public Gtids with(Gtid gtid) {
        Map<String, List<Range>> copy = new TreeMap<>(bySource);
        List<Range> ranges = new ArrayList<>(bySource.getOrDefault(gtid.source(), List.of()));
        ranges.add(new Range(gtid.number(), gtid.number()));
        merge(ranges);
        copy.put(gtid.source(), ranges);
        return new MySqlGtids(copy);
    }

    @Override
    public boolean areOn(Connection server) throws SQLException {
        return "1".equals(Jdbc.text(server, "SELECT GTID_SUBSET(?, @@global.gtid_executed)", toString()));
    }

    @Override
    public boolean isEmpty() {
        return bySource.isEmpty();
    }

    @Override
    public String toString() {
        List<String> items = new ArrayList<>();
        bySource.forEach((source, ranges) -> {
            StringBuilder item = new StringBuilder(source);
            ranges.forEach(range -> item.append(':').append(range));
            items.add(item.toString());
        });
        return String.join(",", items);
    }

    /** Sorts the ranges, and joins those that touch. */
    private static void merge(List<Range> ranges) {
        ranges.sort(Comparator.comparingLong(Range::first));
        int kept = 0;
        for (Range range : ranges) {
            Range previous = ranges.get(kept);
            if (range.first <= previous.last + 1) {
                ranges.set(kept, new Range(previous.first, Math.max(previous.last, range.last)));
            } else {
                ranges.set(++kept, range);
            }
        }
        ranges.subList(kept + 1, ranges.size()).clear();
    }

    private static void require(boolean wellFormed, String item) {
        if (!wellFormed) {
            throw new IllegalArgumentException("'" + item + "' is not a GTID set like uuid:1-42");
        }
    }

    record Range(long first, long last) {
        Range {
            if (first < 1 || last < first || last == Long.MAX_VALUE) {
                throw new IllegalArgumentException(Long.toUnsignedString(first) + "-" + Long.toUnsignedString(last)
                        + " is not a range of GTID numbers like 1-42");
            }
        }

        @Override
        public String toString() {
            return first == last ? Long.toString(first) : first + "-" + last;
        }
    }
}
