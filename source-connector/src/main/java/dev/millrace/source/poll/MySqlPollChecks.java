package dev.millrace.source.poll;

import dev.millrace.source.TableFilter;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.HiddenColumnChecks;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.poll.engine.PollingSettings;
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
final class MySqlPollChecks {
    private static final Logger LOG = LoggerFactory.getLogger(MySqlPollChecks.class);

    private final MySqlPollSettings settings;
    private final List<ServerProblem> problems = new ArrayList<>();

    private MySqlPollChecks(MySqlPollSettings settings) {
        this.settings = settings;
    }

    static List<ServerProblem> problems(Map<String, String> given) {
        try {
            MySqlPollSettings settings = MySqlPollSettings.of(given);
            List<ServerProblem> refusals = ServerChecks.login(settings.endpoint());
            return refusals.isEmpty() ? new MySqlPollChecks(settings).check() : refusals;
        } catch (PollSettingException e) {
            return List.of(e.problem());
        }
    }

    /** Shows a task's guard the tables as they are, and starts it. Returns true once that is done. */
    static boolean startGuard(ReadSession session, MySqlPollSettings settings) throws SQLException {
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

    private static HiddenColumnChecks hiddenColumnChecks(ReadSession session, MySqlPollSettings settings)
            throws SQLException {

        HiddenColumnChecks checks = new HiddenColumnChecks(session.connection(), settings.shaping());
        checks.addTables(session.describe(settings.filter()), settings.filter());
        UserStatement statement = settings.statement();
        try {
            if (statement != null) {
                checks.addStatement(PolledRelation.describe(session, statement));
            }
        } catch (SQLException e) {
            if (MySqlErrors.isTransient(e)) {
                throw e;
            }
            checks.addUnknown(); // The statement's own fault is reported where it is run.
        }
        return checks;
    }

    private List<ServerProblem> check() {
        try (ReadSession session = new ReadSession(settings.endpoint(), settings.shaping(), false)) {
            note(MySqlEndpoint.HOSTNAME, () -> session.ask("list the tables", () -> checkTables(session)));
            UserStatement statement = settings.statement();
            if (statement != null) {
                note(
                        UserStatement.SQL,
                        () -> session.read(
                                "run it",
                                () -> PolledRelation.ofStatement(session, statement, settings.trackingColumns())));
            }
            if (settings.shaping().guard().isNeeded()) {
                note(
                        MySqlEndpoint.HOSTNAME,
                        () -> problems.addAll(session.read(
                                "list the columns",
                                () -> hiddenColumnChecks(session, settings).problems())));
            }
        }
        return problems;
    }

    private List<TableId> checkTables(ReadSession session) throws SQLException {
        List<TableId> existing = session.tables();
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
                PollingSettings.REREAD_TABLES,
                settings.pull().rereadTables(),
                readable,
                TableId::toString,
                "polled table"));
        problems.addAll(ServerChecks.unreadable(session.connection(), captured));
        if (problems.isEmpty() && readable.isEmpty()) {
            problems.add(TableFilter.NOTHING_LEFT);
        }
        Map<TableId, ServerProblem> unusable = new TreeMap<>();
        for (CapturedTable table :
                session.catalog().describe(session.connection(), captured).values()) {
            try {
                PolledRelation.ofTable(session, table, settings.trackingColumns())
                        .warning()
                        .ifPresent(LOG::warn);
            } catch (PollSettingException e) {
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
            throw PolledMySql.nameTaken(statement);
        }
        return captured;
    }

    private void note(String setting, Runnable check) {
        try {
            check.run();
        } catch (PollSettingException e) {
            problems.add(e.problem());
        } catch (ConnectException e) {
            problems.add(new ServerProblem(setting, String.valueOf(e.getMessage())));
        }
    }
}
