package dev.millrace.source.binlog.cascade;

import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.protocol.Event;
import dev.millrace.source.binlog.protocol.EventType;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.column.Output;
import dev.millrace.source.mysql.connection.Server;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.Effect;
import dev.millrace.source.mysql.table.TableMap;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Asks for a re-read of the rows that foreign keys change, where the server leaves those changes out of the log. */
public final class Cascades implements AutoCloseable {
    private final Host host;
    private final Consumer<LogItem> out;
    private final Server server;
    private final KeyGraph graph;
    private final Past past;
    private final Output output = new Output();
    private final Map<Node, RowChange.Reader> readers = new HashMap<>();
    private boolean active;
    /** Where the log ended when foreign keys were last read. */
    private LogPoint keysReadAt = LogPoint.NONE;
    /** Whether a change from before that point has been judged by them. */
    private boolean judgedByLaterKeys;

    public Cascades(Host host, Consumer<LogItem> out) {
        this.host = host;
        this.out = out;
        server = host.barrier().server();
        graph = new KeyGraph(host);
        past = new Past(host);
    }

    /** {@code owesCheck} is what {@link #owesCheck} said at the position that the stream goes on from. */
    public void open(boolean owesCheck) throws SQLException, InterruptedException {
        judgedByLaterKeys = owesCheck;
        if (owesCheck || !server.logsCascades()) {
            activate();
            keepUp();
        }
    }

    /** Whether DDL that the stream has yet to reach may show that an earlier cascade was missed. */
    public boolean owesCheck() {
        return judgedByLaterKeys && keysReadAt.isAfter(host.transactionStart());
    }

    /** The tables whose changes can cascade into a captured one, and those that they reach. */
    public Set<TableId> tables() {
        return graph.tables();
    }

    /** Call it often, in and between transactions. */
    public void keepUp() throws InterruptedException {
        if (graph.isEmpty()) {
            past.close();
        } else {
            past.keepUp();
        }
    }

    /** Rows changed that no rows event showed at this point of the log. */
    public void loseTrack() {
        past.forget();
    }

    public void afterDdl(List<TableId> named, Effect effect, boolean aboutConstraints, LogPoint end)
            throws SQLException {
        List<TableId> altered = named.stream()
                .filter(table -> host.isCaptured(table) || graph.node(table) != null)
                .toList();
        if (!active || altered.isEmpty()) {
            return;
        }
        judgedByLaterKeys &= !end.isAfter(keysReadAt);
        if (judgedByLaterKeys && (effect == Effect.ANY || aboutConstraints)) {
            makeUpForWrongKeys(altered, effect);
        }
        if (graph.reload(altered)) {
            readers.clear();
            past.forget();
        }
        keysReadAt = host.logEnd();
    }

    /** Tables whose foreign keys should be read again once they are no longer locked or hidden. */
    public List<TableId> tablesWithUnreadKeys() {
        return List.copyOf(graph.unreadKeys);
    }

    /** The catalog shows these tables anew. A cascade may have passed through one whose keys were unknown. */
    public void afterUnloggedChange(List<TableId> tables, LogPoint here) throws SQLException {
        List<TableId> unknown =
                tables.stream().filter(table -> !hasParents(table)).toList();
        afterDdl(tables, Effect.NONE, false, here);
        makeUpForWrongKeys(unknown.stream().filter(this::hasParents).toList(), Effect.ANY);
    }

    private boolean hasParents(TableId table) {
        Node node = graph.node(table);
        return node != null && !node.toParents.isEmpty();
    }

    /** For every rows event, of any table. */
    public void onRows(TableId table, TableMap map, Event event) throws SQLException {
        boolean logged = !server.mariaDb() && event.logsItsCascades();
        if (!active) {
            if (logged) {
                return;
            }
            activate(); // This server logs its own cascades, but not those of an older one that it replicates.
        }
        boolean cascades = !logged && event.type() != EventType.INSERT_ROWS && event.checkedForeignKeys();
        judgedByLaterKeys = judgedByLaterKeys || (cascades && keysReadAt.isAfter(host.transactionStart()));
        Node node = graph.node(table);
        if (node != null) {
            boolean asChild = !node.toParents.isEmpty() && event.type() != EventType.DELETE_ROWS;
            follow(node, map, event, asChild, cascades && !node.toChildren.isEmpty());
        }
    }

    @Override
    public void close() {
        past.close();
    }

    private void activate() throws SQLException {
        graph.load();
        keysReadAt = host.logEnd();
        active = true;
    }

    /** The keys were read after this DDL, so a cascade before it may have been missed. */
    private void makeUpForWrongKeys(List<TableId> altered, Effect effect) {
        Set<TableId> stale = new TreeSet<>(altered);
        for (TableId table : altered) {
            Node node = graph.node(table);
            if (node != null) {
                KeyGraph.withDescendants(node).forEach(below -> stale.add(below.id));
            }
        }
        if (effect == Effect.ANY) {
            altered.forEach(stale::remove); // These get a pass for the DDL itself.
        }
        stale.stream()
                .filter(host::isCaptured)
                .forEach(table -> out.accept(new LogItem.StaleTable(table, Reason.CASCADE)));
    }

    private void follow(Node node, TableMap map, Event event, boolean asChild, boolean asParent) {
        if (!asChild && !asParent) {
            return;
        }
        List<RowChange> changes = reader(node, map).read(event);
        if (changes == null) {
            if (asChild) {
                past.forget();
            }
            if (asParent) {
                Descent descent = new Descent(host, past, out);
                node.toChildren.forEach(link -> descent.giveUp(link, event.type() == EventType.UPDATE_ROWS));
            }
            return;
        }
        for (RowChange change : changes) {
            Key after = change.after();
            if (asChild && after != null) {
                past.remember(node, after);
            }
        }
        if (asParent && !changes.isEmpty()) {
            new Descent(host, past, out).from(node, changes);
        }
    }

    @SuppressWarnings("ReferenceEquality") // The stream parses a map anew only when its bytes change.
    private RowChange.Reader reader(Node node, TableMap map) {
        RowChange.Reader reader = readers.get(node);
        if (reader == null || reader.map != map) {
            reader = new RowChange.Reader(node, map, output);
            readers.put(node, reader);
        }
        return reader;
    }
}
