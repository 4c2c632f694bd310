package dev.millrace.source.poll;

import dev.millrace.core.PatternList;
import dev.millrace.core.SettingException;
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
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the live server for everything that would keep the polling source's settings from working. */
final class MySqlPollChecks {
    private static final Logger LOG = LoggerFactory.getLogger(MySqlPollChecks.class);

    private final MySqlPollSettings settings;
    private final ReadSession session;
    private final List<ServerProblem> problems = new ArrayList<>();

    MySqlPollChecks(MySqlPollSettings settings, ReadSession session) {
        this.settings = settings;
        this.session = session;
    }

    static List<ServerProblem> problems(Map<String, String> given) {
        try {
            MySqlPollSettings settings = MySqlPollSettings.of(given);
            List<ServerProblem> refusals = ServerChecks.login(settings.endpoint());
            try (ReadSession session = settings.newSession()) {
                return refusals.isEmpty() ? new MySqlPollChecks(settings, session).check() : refusals;
            }
        } catch (SettingException e) {
            return List.of(new ServerProblem(e.setting(), e.reason()));
        }
    }

    /** Tells a task's guard of hidden columns which tables exist, and starts it. Always returns true. */
    boolean startGuard() throws SQLException {
        hiddenColumnChecks().informGuard();
        settings.shaping().guard().start(settings.filter().or(settings::isStatement), "");
        return true;
    }

    private HiddenColumnChecks hiddenColumnChecks() throws SQLException {
        HiddenColumnChecks checks = new HiddenColumnChecks(session.connection(), settings.shaping());
        checks.addTables(session.describe(settings.filter()), settings.filter());
        for (UserStatement statement : settings.statements(session)) {
            try {
                checks.addStatement(PolledRelation.describe(session, statement));
            } catch (SQLException e) {
                if (MySqlErrors.isTransient(e)) {
                    throw e;
                }
                checks.addUnknown(); // The statement's own fault is reported where it is run.
            }
        }
        return checks;
    }

    private List<ServerProblem> check() {
        List<UserStatement> statements = new ArrayList<>();
        note(MySqlEndpoint.HOSTNAME, "list the views", () -> statements.addAll(settings.statements(session)));
        note(MySqlEndpoint.HOSTNAME, "list the tables", this::checkTables);
        for (UserStatement statement : statements) {
            ReadSession.Step<?> check =
                    () -> PolledRelation.ofStatement(session, statement, settings.trackingColumns());
            if (statement.isView()) {
                note(TableFilter.TABLES, "read " + statement.id(), check);
            } else {
                note(UserStatement.SQL, "run it", check);
            }
        }
        if (settings.shaping().guard().isNeeded()) {
            ReadSession.Step<?> check =
                    () -> problems.addAll(hiddenColumnChecks().problems());
            note(MySqlEndpoint.HOSTNAME, "list the columns", check);
        }
        return problems;
    }

    private List<TableId> checkTables() throws SQLException {
        List<TableId> existing = new ArrayList<>(session.tables());
        List<TableId> captured = existing.stream().filter(settings.filter()).toList();
        List<TableId> views =
                settings.views(session).stream().map(UserStatement::id).toList();
        existing.addAll(views);
        UserStatement statement = settings.statement();
        PatternList reread = settings.polling().rereadTables();
        List<TableId> released = TableFilter.absentAmong(reread, existing).stream()
                .filter(settings.filter())
                .toList();
        List<TableId> readable = new ArrayList<>(captured);
        readable.addAll(views);
        readable.addAll(released);
        problems.addAll(settings.filter()
                .unmatched(
                        Stream.concat(existing.stream(), released.stream()).toList(),
                        session.catalog().views(session.connection()),
                        "It is a view, which is polled only if " + TableFilter.TABLES + " spells out its name."));
        if (statement != null) {
            readable.add(statement.id());
        }
        problems.addAll(TableFilter.unmatched(
                PollingSettings.REREAD_TABLES, reread, readable, TableId::toString, "polled table"));
        problems.addAll(ServerChecks.unreadable(session.connection(), captured));
        if (problems.isEmpty() && readable.isEmpty()) {
            problems.add(TableFilter.NOTHING_LEFT);
        }
        Map<TableId, ServerProblem> unusable = new TreeMap<>();
        for (CapturedTable table : session.describe(Set.copyOf(captured)::contains)) {
            try {
                PolledRelation.ofTable(session, table, settings.trackingColumns())
                        .warning()
                        .ifPresent(LOG::warn);
            } catch (SettingException e) {
                unusable.put(table.id(), new ServerProblem(e.setting(), e.reason()));
            }
        }
        unusable.forEach((table, problem) -> {
            if (settings.filter().insistsOn(table, unusable.size() < captured.size() + views.size())
                    || !settings.shaping().keyColumns(table).isEmpty()) {
                problems.add(problem);
            }
        });
        if (statement != null && (captured.contains(statement.id()) || views.contains(statement.id()))) {
            throw PolledMySql.nameTaken(statement);
        }
        return captured;
    }

    /** Runs a check, and blames {@code setting} if the server refuses it. */
    private void note(String setting, String doing, ReadSession.Step<?> check) {
        try {
            session.read(doing, check);
        } catch (SettingException e) {
            problems.add(new ServerProblem(e.setting(), e.reason()));
        } catch (ConnectException e) {
            problems.add(new ServerProblem(setting, String.valueOf(e.getMessage())));
        }
    }
}
