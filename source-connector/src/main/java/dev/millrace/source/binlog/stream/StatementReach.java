package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.QueryEvent;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.sql.LoggedStatement;
import dev.millrace.source.mysql.sql.SideEffects;
import dev.millrace.source.mysql.sql.WrittenTables;
import dev.millrace.source.mysql.table.ReadSession;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a write that was logged as a statement can have changed a captured table. */
final class StatementReach {
    private static final Logger LOG = LoggerFactory.getLogger(StatementReach.class);

    /** The catalog is asked again after this long, since a trigger can be created without being logged. */
    private static final long VERDICT_MILLIS = 60_000;

    private static final Verdict HARMLESS = new Verdict(null, "");

    private final BinlogConnections connections;
    private final LiveSchemaLookup lookup;
    private final Map<TableId, Verdict> verdicts = new HashMap<>();
    private final Set<TableId> named = new HashSet<>();
    private long expiresAt = Long.MIN_VALUE;

    private record Verdict(@Nullable RereadReason reason, String why) {
        static Verdict unsure(String why) {
            return new Verdict(RereadReason.STATEMENT_ELSEWHERE, why);
        }
    }

    StatementReach(BinlogConnections connections, LiveSchemaLookup lookup) {
        this.connections = connections;
        this.lookup = lookup;
    }

    /** Returns the reason to read all tables again, or null if the statement has changed none of them. */
    @Nullable
    RereadReason of(LoggedStatement.Write write, String sql, QueryEvent query, BinlogPoint end)
            throws IOException, SQLException {
        if (write.targets().size() != 1) {
            return RereadReason.STATEMENT;
        }
        TableId target = connections.server().fold(write.targets().get(0));
        if (connections.settings.follows(target)) {
            return RereadReason.STATEMENT;
        } else if (isVouchedFor(target)) {
            return null;
        }
        if (CatalogWatcher.steadyMillis() >= expiresAt) {
            expiresAt = CatalogWatcher.steadyMillis() + VERDICT_MILLIS;
            named.clear();
            forget();
        }
        boolean isPlain = StatementDecoder.isWhole(query)
                && WrittenTables.byStatement(sql, query.db(), query.sqlMode()).isPresent();
        Verdict verdict = isPlain ? verdictOn(target, end) : Verdict.unsure("it has a query or calls a function");
        if (verdict.reason != null && named.add(target)) {
            LOG.warn(
                    "A write to {} was logged as a statement, and may have changed captured tables: {}. So all tables"
                            + " are read again. Have its writer use binlog_format = ROW, or if such writes never reach a"
                            + " captured table, list it in statement.ignore.tables.",
                    target,
                    verdict.why);
        }
        return verdict.reason;
    }

    /** Call this after any statement that may change the catalog or the grants. */
    void forget() {
        verdicts.clear();
    }

    /** Writes to the mysql schema, such as Amazon RDS's heartbeat, are harmless because it can have no triggers. */
    private boolean isVouchedFor(TableId table) {
        return table.db().equals("mysql")
                || connections.settings.ignoredStatements().matches(table.toString());
    }

    private Verdict verdictOn(TableId target, BinlogPoint end) throws IOException, SQLException {
        Verdict verdict = verdicts.get(target);
        if (verdict == null) {
            verdict = askCatalog(target);
            if (verdict.reason == null && lookup.mayLosePathsAfter(end)) {
                verdict = Verdict.unsure("tables, views or triggers have been changed since");
            }
            verdicts.put(target, verdict);
        }
        return verdict;
    }

    private Verdict askCatalog(TableId target) throws SQLException {
        try (ReadSession session = connections.newSession()) {
            return follow(connections.requireSameServer(session).connection(), target);
        } catch (SQLException e) {
            if (MySqlErrors.isTransient(e) && !TableProbe.isLockTimeout(e)) {
                throw e;
            }
            return Verdict.unsure("the catalog answered with error " + e.getErrorCode());
        }
    }

    private Verdict follow(Connection connection, TableId target) throws SQLException {
        Verdict verdict = HARMLESS;
        Set<TableId> reached = new HashSet<>(Set.of(target));
        for (Deque<TableId> next = new ArrayDeque<>(reached); !next.isEmpty(); ) {
            TableId table = next.remove();
            if (connections.settings.follows(table)) {
                return new Verdict(RereadReason.STATEMENT, "a trigger or a foreign key leads to " + table);
            }
            SideEffects effects = SideEffects.of(connection, table);
            verdict = effects.doubt().isEmpty() ? verdict : Verdict.unsure(effects.doubt());
            effects.tables().stream()
                    .map(connections.server()::fold)
                    .filter(reached::add)
                    .forEach(next::add);
        }
        return verdict;
    }
}
