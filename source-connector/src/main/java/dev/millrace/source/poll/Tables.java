package dev.millrace.source.poll;

import dev.millrace.emit.Feed;
import dev.millrace.pull.Follower;
import dev.millrace.pull.Lookback;
import dev.millrace.pull.Offset;
import dev.millrace.pull.UnavailableException;
import dev.millrace.pull.Upstream;
import dev.millrace.source.offset.Offsets;
import dev.millrace.source.server.Server;
import dev.millrace.source.server.Sql;
import dev.millrace.source.server.TableId;
import dev.millrace.source.table.HiddenColumnGuard;
import dev.millrace.source.table.Table;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables of one server that the settings select, and their statement. */
final class Tables implements Upstream {
    private static final Logger LOG = LoggerFactory.getLogger(Tables.class);
    private static final Set<Integer> NO_SUCH_TABLE = Set.of(1049, 1146);
    private static final Pattern NAME = Pattern.compile("((?:[^.\\\\]|\\\\.)+)\\.(.+)", Pattern.DOTALL);

    private static final long GRACE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Map<TableId, Long> unfitSince = new HashMap<>();
    private final PollSettings settings;
    private final Link link;
    private final Lookback lookback;
    private boolean isGuarded;

    Tables(PollSettings settings) {
        this.settings = settings;
        link = new Link(settings.endpoint(), settings.shaping());
        lookback = settings.pull().newLookback();
    }

    @Override
    public Set<String> names() {
        Set<String> names = new TreeSet<>();
        link.ask("list the tables", session -> session.catalog().tables(session.connection())).stream()
                .filter(settings.filter())
                .forEach(table -> names.add(nameOf(table)));
        UserStatement statement = settings.statement();
        if (statement != null && !names.add(nameOf(statement.id()))) {
            throw nameTaken(statement);
        }
        return names;
    }

    static UnfitException nameTaken(UserStatement statement) {
        return new UnfitException(
                UserStatement.NAME, "The table " + statement.id() + " is polled too. Choose another name.");
    }

    @Override
    public long clockNanos() {
        return link.ask("read the server's clock", session -> Server.clockNanos(session.connection()));
    }

    @Override
    public void restore(Offset stored) {
        HiddenColumnGuard guard = settings.shaping().guard();
        guard.restore(stored.text(Offsets.HIDDEN_COLUMNS));
        if (guard.isNeeded() && !isGuarded) {
            isGuarded = link.read("describe the tables", session -> PollChecks.startGuard(session, settings));
        }
    }

    @Override
    public Follower follow(String name) {
        TableId id = idOf(name);
        UserStatement statement = settings.statement();
        Polled polled = statement != null && statement.id().equals(id)
                ? link.read(
                        "describe " + id, session -> Polled.ofStatement(session, statement, settings.trackingColumns()))
                : link.ask("describe " + id, session -> describe(session, id));
        polled.warning().ifPresent(LOG::warn);
        return new TableFollower(
                polled,
                new Selects(link, polled, settings.pull().pageBytes()),
                lookback,
                settings.shaping().guard().stored(id));
    }

    /** A dump or a migration may add a new table's key or tracking column only in its next statement. */
    private Polled describe(Link.Session session, TableId id) throws SQLException {
        Table table =
                session.catalog().describe(session.connection(), List.of(id)).get(id);
        if (table == null) {
            throw new UnavailableException("It has just gone.");
        }
        try {
            Polled polled = Polled.ofTable(session, table, settings.trackingColumns());
            unfitSince.remove(id);
            return polled;
        } catch (UnfitException e) {
            if (System.nanoTime() - unfitSince.computeIfAbsent(id, unused -> System.nanoTime()) > GRACE_NANOS) {
                throw e;
            }
            throw new UnavailableException(e.problem().message());
        }
    }

    /** The catalog also leaves out a table whose grant was revoked, and that is an error. */
    @Override
    public Feed remainsOf(String name) {
        TableId id = idOf(name);
        unfitSince.remove(id);
        return link.ask(
                "read " + id + " any more. Grant SELECT on it, or leave it out with table.exclude.list", session -> {
                    try {
                        Sql.run(session.connection(), "SELECT 1 FROM " + id.quoted() + " LIMIT 0");
                    } catch (SQLException e) {
                        if (NO_SUCH_TABLE.contains(e.getErrorCode())) {
                            return session.catalog().remainsOf(id).feed();
                        }
                        throw e;
                    }
                    throw new UnavailableException("It was not listed as a table, but it can be read.");
                });
    }

    @Override
    public void abort() {
        link.abort();
    }

    @Override
    public void close() {
        link.close();
    }

    /** {@code db.table}, with any dot in the database's name escaped. */
    static String nameOf(TableId table) {
        return table.db().replaceAll("[.\\\\]", "\\\\$0") + '.' + table.table();
    }

    static TableId idOf(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw Offset.unusable(name + " is not of the form db.table");
        }
        return new TableId(parts.group(1).replaceAll("(?s)\\\\(.)", "$1"), parts.group(2));
    }
}
