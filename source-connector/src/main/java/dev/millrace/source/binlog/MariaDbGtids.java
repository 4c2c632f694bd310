package dev.millrace.source.binlog;

import java.util.ArrayList;
import java.util.Objects;
import java.util.List;
import java.sql.SQLException;
import java.sql.Connection;
import dev.millrace.source.server.Sql;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The last transaction of each replication domain, which stands for all before it. */
record MariaDbGtids(Map<String, Gtid> lastByDomain) implements Gtids {
    private static final Pattern GTID = Pattern.compile("(\\d{1,10}-\\d{1,10})-(\\d{1,20})");

    static Gtids parse(String text) {
        Gtids set = new MariaDbGtids(Map.of());
        for (Gtid gtid : list(text)) {
            set = set.with(gtid);
        }
        return set;
    }

    private static List<Gtid> list(String text) {
        List<Gtid> gtids = new ArrayList<>();
        for (String item : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            Matcher parts = GTID.matcher(item);
            if (!parts.matches()) {
                throw new IllegalArgumentException("'" + item + "' is not a GTID like 0-1-42");
            }
            gtids.add(new Gtid(parts.group(1), Long.parseUnsignedLong(parts.group(2)), true));
        }
        return gtids;
    }

    @Override
    public Gtids with(Gtid gtid) {
        Map<String, Gtid> last = new TreeMap<>(lastByDomain);
        last.put(gtid.source().substring(0, gtid.source().indexOf('-')), gtid);
        return new MariaDbGtids(last);
    }

    @Override
    public boolean areOn(Connection server) throws SQLException {
        // The state has the last transaction of each server id in each domain.
        List<Gtid> state = list(Objects.requireNonNullElse(Sql.text(server, "SELECT @@global.gtid_binlog_state"), ""));
        return lastByDomain.values().stream().allMatch(mine -> state.stream()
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
