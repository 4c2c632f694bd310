package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The last transaction of each replication domain, which stands for all before it. */
record MariaDbGtids(Map<String, Gtid> lastByDomain) implements Gtids {
    private static final Pattern GTID = Pattern.compile("(\\d+)-(\\d+)-(\\d+)");

    static Gtids parse(String text) {
        Map<String, Gtid> lastByDomain = new TreeMap<>();
        for (Gtid gtid : list(text)) {
            if (lastByDomain.put(domain(gtid), gtid) != null) {
                throw new IllegalArgumentException("domain " + domain(gtid) + " has more than one GTID");
            }
        }
        return new MariaDbGtids(lastByDomain);
    }

    private static List<Gtid> list(String text) {
        return text.isEmpty()
                ? List.of()
                : Arrays.stream(text.split(",", -1)).map(MariaDbGtids::gtid).toList();
    }

    private static Gtid gtid(String text) {
        Matcher parts = GTID.matcher(text);
        try {
            if (parts.matches()) {
                String source = unsignedInt(parts.group(1)) + "-" + unsignedInt(parts.group(2));
                return new Gtid(source, Long.parseUnsignedLong(parts.group(3)), true);
            }
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' has a number too large for a GTID", e);
        }
        throw new IllegalArgumentException("'" + text + "' is not a GTID like 0-1-42");
    }

    private static long unsignedInt(String digits) {
        return Integer.toUnsignedLong(Integer.parseUnsignedInt(digits));
    }

    private static String domain(Gtid gtid) {
        return gtid.source().substring(0, gtid.source().indexOf('-'));
    }

    @Override
    public Gtids with(Gtid gtid) {
        Map<String, Gtid> last = new TreeMap<>(lastByDomain);
        last.put(domain(gtid), gtid);
        return new MariaDbGtids(last);
    }

    @Override
    public boolean areOn(Connection server) throws SQLException {
        // The state has the last transaction of each server id in each domain.
        List<Gtid> state = list(Objects.requireNonNullElse(Jdbc.text(server, "SELECT @@global.gtid_binlog_state"), ""));
        return lastByDomain.values().stream()
                .allMatch(mine -> state.stream()
                        .anyMatch(last -> last.source().equals(mine.source())
                                && Long.compareUnsigned(last.number(), mine.number()) >= 0));
    }

    @Override
    public boolean isEmpty() {
        return lastByDomain.isEmpty();
    }

    @Override
    public String toString() {
        return lastByDomain.values().stream().map(Gtid::toString).collect(Collectors.joining(","));
    }
}
