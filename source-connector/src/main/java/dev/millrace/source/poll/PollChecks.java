package dev.millrace.source.poll;

import dev.millrace.source.TableFilter;
import dev.millrace.source.mysql.connection.Endpoint;
import dev.millrace.source.mysql.connection.Outages;
import dev.millrace.source.mysql.connection.Problem;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.HiddenColumnChecks;
import dev.millrace.source.mysql.table.Table;
import dev.millrace.source.poll.Link.Session;
import dev.millrace.source.poll.engine.PullSettings;
import dev.millrace.source.poll.engine.UnavailableException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the live server for everything that would keep the polling source's settings from working. */
final class PollChecks {
    private static final Logger LOG = LoggerFactory.getLogger(PollChecks.class);

    private final PollSettings settings;
    private final List<Problem> problems = new ArrayList<>();

    private PollChecks(PollSettings settings) {
        this.settings = settings;
    }

    static List<Problem> problems(Map<String, String> given) {
        try {
            PollSettings settings = PollSettings.of(given);
            List<Problem> refusals = ServerChecks.login(settings.endpoint());
            return refusals.isEmpty() ? new PollChecks(settings).check() : refusals;
        } catch (UnfitException e) {
            return List.of(e.problem());
        }
    }

    /** Shows a task's guard the tables as they are, and starts it. Returns true once that is done. */
    static boolean startGuard(Session session, PollSettings settings) throws SQLException {
        hiddenColumnChecks(session, settings).informGuard();
        UserStatement statement = settings.statement();
        settings.shaping()
                .guard()
                .start(
                        settings.filter()
                                .or(id -> statement != null && statement.id().equals(id)),
                        "");
        return true;
    }

    private static HiddenColumnChecks hiddenColumnChecks(Session session, PollSettings settings) throws SQLException {
        List<TableId> captured = session.catalog().tables(session.connection()).stream()
                .filter(settings.filter())
                .toList();
        HiddenColumnChecks checks = new HiddenColumnChecks(session.connection(), settings.shaping());
        checks.addTables(
                session.catalog().describe(session.connection(), captured).values(), settings.filter());
        UserStatement statement = settings.statement();
        try {
            if (statement != null) {
                checks.addStatement(Polled.describe(session, statement));
            }
        } catch (SQLException e) {
            if (Outages.isTransient(e)) {
                throw e;
            }
            checks.addUnknown(); // The statement's own fault is reported where it is run.
        }
        return checks;
    }

    private List<Problem> check() {
        try (Link link = new Link(settings.endpoint(), settings.shaping())) {
            note(Endpoint.HOSTNAME, () -> link.ask("list the tables", this::checkTables));
            UserStatement statement = settings.statement();
            if (statement != null) {
                note(
                        UserStatement.SQL,
                        () -> link.read(
                                "run it",
                                session -> Polled.ofStatement(session, statement, settings.trackingColumns())));
            }
            if (settings.shaping().guard().isNeeded()) {
                note(
                        Endpoint.HOSTNAME,
                        () -> problems.addAll(link.read(
                                "list the columns",
                                session -> hiddenColumnChecks(session, settings).problems())));
            }
        }
        return problems;
    }

    private List<TableId> checkTables(Session session) throws SQLException {
        List<TableId> existing = session.catalog().tables(session.connection());
        List<TableId> captured = existing.stream().filter(settings.filter()).toList();
        UserStatement statement = settings.statement();
        List<TableId> released = TableFilter.absentAmong(settings.pull().rereadTables(), existing).stream()
                .filter(settings.filter())
                .toList();
        problems.addAll(settings.filter()
                .unmatched(Stream.concat(existing.stream(), released.stream()).toList()));
        List<TableId> readable = Stream.of(
                        captured, released, statement == null ? List.<TableId>of() : List.of(statement.id()))
                .flatMap(List::stream)
                .toList();
        problems.addAll(TableFilter.unmatched(
                PullSettings.REREAD_TABLES,
                settings.pull().rereadTables(),
                readable,
                TableId::toString,
                "polled table"));
        problems.addAll(ServerChecks.unreadable(session.connection(), captured));
        if (problems.isEmpty() && readable.isEmpty()) {
            problems.add(TableFilter.NOTHING_LEFT);
        }
        Map<TableId, Problem> unusable = new TreeMap<>();
        for (Table table :
                session.catalog().describe(session.connection(), captured).values()) {
            try {
                Polled.ofTable(session, table, settings.trackingColumns())
                        .warning()
                        .ifPresent(LOG::warn);
            } catch (UnfitException e) {
                unusable.put(table.id(), e.problem());
            }
        }
        unusable.forEach((table, problem) -> {
            if (settings.filter().insistsOn(table, unusable.size() < captured.size())
                    || !settings.shaping().keyColumns(table).isEmpty()) {
                problems.add(problem);
            }
        });
        if (statement != null && captured.contains(statement.id())) {
            throw Tables.nameTaken(statement);
        }
        return captured;
    }

    private void note(String setting, Runnable check) {
        try {
            check.run();
        } catch (UnfitException e) {
            problems.add(e.problem());
        } catch (ConnectException | UnavailableException e) {
            problems.add(new Problem(setting, String.valueOf(e.getMessage())));
        }
    }
}
