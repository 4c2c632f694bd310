package dev.millrace.source.poll;

import dev.millrace.core.SettingException;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.emit.UnavailableException;
import dev.millrace.source.mysql.connection.AddressWatcher;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.HiddenColumnGuard;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.poll.engine.Lookback;
import dev.millrace.source.poll.engine.PageReader;
import dev.millrace.source.poll.engine.PolledServer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables and views of one server that the settings select, and their statement. */
final class PolledMySql implements PolledServer {
    private static final Logger LOG = LoggerFactory.getLogger(PolledMySql.class);

    private static final Pattern NAME = Pattern.compile("((?:[^.\\\\]|\\\\.)+)\\.(.+)", Pattern.DOTALL);

    private final MySqlPollSettings settings;
    private final ReadSession session;
    private final AddressWatcher address;
    private final Lookback lookback;
    private final Map<TableId, UserStatement> views = new HashMap<>();
    private boolean isGuarded;

    PolledMySql(MySqlPollSettings settings) {
        this.settings = settings;
        address = new AddressWatcher(settings.endpoint());
        session = settings.newSession();
        lookback = settings.polling().newLookback();
    }

    @Override
    public Set<String> names() {
        if (address.hasLeft(session.serverIdentity())) {
            session.close();
        }
        Set<String> names = new TreeSet<>();
        session.ask("list the tables", session::tables).stream()
                .filter(settings.filter())
                .forEach(table -> names.add(nameOf(table)));
        listViews().forEach(view -> names.add(nameOf(view)));
        UserStatement statement = settings.statement();
        if (statement != null && !names.add(nameOf(statement.id()))) {
            throw nameTaken(statement);
        }
        return names;
    }

    private Set<TableId> listViews() {
        List<UserStatement> listed = session.ask("list the views", () -> settings.views(session));
        views.clear();
        listed.forEach(view -> views.put(view.id(), view));
        return views.keySet();
    }

    static SettingException nameTaken(UserStatement statement) {
        return new SettingException(
                UserStatement.NAME, "The table " + statement.id() + " is polled too. Choose another name.");
    }

    @Override
    public long clockNanos() {
        return session.ask("read the server's clock", () -> ServerInfo.clockNanos(session.connection()));
    }

    @Override
    public PageReader open(String name, StoredOffset stored) {
        HiddenColumnGuard guard = settings.shaping().guard();
        guard.restore(stored.text(StoredOffset.HIDDEN_COLUMNS));
        if (guard.isNeeded() && !isGuarded) {
            isGuarded = session.read("describe the tables", new MySqlPollChecks(settings, session)::startGuard);
        }

        TableId id = idOf(name);
        UserStatement statement = settings.isStatement(id) ? settings.statement() : views.get(id);
        List<String> tracking = settings.trackingColumns();
        PolledRelation polled = statement != null
                ? session.read("describe " + id, () -> PolledRelation.ofStatement(session, statement, tracking))
                : session.ask("describe " + id, () -> describe(id));
        polled.warning().ifPresent(LOG::warn);
        var queries = new PollQueries(session, polled, settings.polling().pageBytes());
        return new MySqlTableReader(polled, queries, lookback, guard.stored(id));
    }

    private PolledRelation describe(TableId id) throws SQLException {
        CapturedTable table =
                session.catalog().describe(session.connection(), List.of(id)).get(id);
        if (table == null) {
            throw new UnavailableException("The table has just gone.");
        }
        return PolledRelation.ofTable(session, table, settings.trackingColumns());
    }

    @Override
    public String serverIdentity() {
        return session.serverIdentity();
    }

    @Override
    public TableAccess accessTo(String name) {
        TableAccess access = session.ask(
                "look for " + name,
                () -> TableProbe.of(session.connection(), idOf(name)).access());
        if (access == TableAccess.DENIED) {
            session.renewGrants();
        }
        // The probe takes a view for no table.
        return access == TableAccess.NO_SUCH_TABLE && listViews().contains(idOf(name)) ? TableAccess.READABLE : access;
    }

    @Override
    public String grantRemedy(String name) {
        return TableProbe.grantRemedy(idOf(name));
    }

    /** A fault in the user's statement stops the task, unless it is a lock or the risk of sending a hidden column. */
    @Override
    public Optional<TableTrouble> troubleIn(String name, RuntimeException failure) {
        Optional<TableAccess> answer =
                failure.getCause() instanceof SQLException cause ? TableProbe.answerIn(cause) : Optional.empty();
        boolean mayLeak = settings.shaping().guard().hasStopped(idOf(name))
                || (failure instanceof SettingException fault && fault.setting().equals(ColumnSettings.EXCLUDE));
        if (settings.isStatement(idOf(name)) && !mayLeak) {
            return answer.filter(access -> access == TableAccess.LOCKED)
                    .map(access -> TableTrouble.locked("a table of " + name));
        }
        if (failure instanceof SettingException refusal) {
            return Optional.of(new TableTrouble(TableTrouble.Kind.UNUSABLE, refusal.reason()));
        }
        if (answer.isEmpty()
                && views.containsKey(idOf(name))
                && failure.getCause() instanceof SQLException
                && !(failure instanceof UnavailableException)) {
            return Optional.of(new TableTrouble(
                    TableTrouble.Kind.UNUSABLE, failure.getMessage() + ". Mend the view, or leave it out."));
        }
        // Whether a table is gone is decided only after the next listing.
        return answer.map(access -> access == TableAccess.NO_SUCH_TABLE ? TableAccess.UNCLEAR : access)
                .flatMap(access -> access.unlessGone(name, false, true, grantRemedy(name)));
    }

    @Override
    public TopicSchema topicSchemaOf(String name) {
        return session.ask(
                "describe " + name,
                () -> session.catalog().remainsOf(idOf(name)).topicSchema());
    }

    @Override
    public void abort() {
        session.abort();
    }

    @Override
    public void close() {
        session.close();
    }

    /** {@code db.table}, with any dot in the database's name escaped. */
    static String nameOf(TableId table) {
        return table.db().replaceAll("[.\\\\]", "\\\\$0") + '.' + table.table();
    }

    static TableId idOf(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw StoredOffset.unusable(name + " is not of the form db.table");
        }
        return new TableId(parts.group(1).replaceAll("(?s)\\\\(.)", "$1"), parts.group(2));
    }
}
