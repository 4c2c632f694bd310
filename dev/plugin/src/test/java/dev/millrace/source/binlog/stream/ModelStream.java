package dev.millrace.source.binlog.stream;

import static dev.millrace.source.simulation.ModelDatabase.point;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskInbox;
import dev.millrace.source.binlog.merge.BinlogCheckpoint;
import dev.millrace.source.binlog.merge.StoredTableStates;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.stream.SchemaLookup.InspectedTable;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.sql.DdlEffect;
import dev.millrace.source.mysql.sql.LoggedStatement.Ddl;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ModelTables;
import dev.millrace.source.mysql.table.RowImage;
import dev.millrace.source.simulation.ModelDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the simulation's log through the real {@link SchemaTracker}, {@link RowChangeCollector} and {@link BinlogBatcher}. */
public final class ModelStream implements SchemaLookup {
    private static final ServerInfo SERVER = new ServerInfo(false, 80400, "model", true, false, true);

    private final ModelDatabase database;
    private final Runnable meanwhile;
    private final BinlogBatcher batcher;
    private final KnownTables known;
    private final boolean hidesLikeADrop;
    private SchemaTracker schemas;
    private int done;
    private int skimmed;

    /** {@code meanwhile} runs between any two questions to the server. */
    public ModelStream(
            ModelDatabase database,
            TaskInbox inbox,
            BinlogCheckpoint stored,
            boolean hidesLikeADrop,
            Runnable meanwhile) {
        this.hidesLikeADrop = hidesLikeADrop;
        this.database = database;
        this.meanwhile = meanwhile;
        batcher = new BinlogBatcher(inbox, stored == null ? null : stored.position(), false);
        known = new KnownTables(stored == null ? StoredTableStates.NONE : stored.tables(), table -> false);
    }

    public void connect() throws IOException, SQLException, InterruptedException {
        BinlogPosition stored = batcher.position();
        boolean resumes = stored != null && !database.isPurged(ModelDatabase.entries(stored.point()));
        done = resumes ? ModelDatabase.entries(stored.point()) : database.end();
        skimmed = 0;
        if (stored != null && !resumes) {
            batcher.add(new BinlogItem.AllStale(RereadReason.POSITION_LOST));
        }
        known.beginConnection(resumes);
        schemas = new SchemaTracker(this, this::add, known);
        meanwhile.run();
        List<TableId> existing =
                ModelDatabase.TABLES.stream().filter(this::isListed).toList();
        schemas.open(existing, point(done), resumes);
        send();
    }

    /** What the catalog watcher does, and a user who releases the tables that are held. */
    public void lookAtCatalog(boolean releases) throws IOException, SQLException, InterruptedException {
        if (releases) {
            known.unconfirmed.clear();
        }
        read(
                0,
                ModelDatabase.TABLES.stream()
                        .filter(id -> schemas.isKnown(id)
                                ? schemas.accessWhenLeftOut(id) != null || !isListed(id)
                                : isListed(id))
                        .toList());
    }

    private void add(BinlogItem item) {
        if (item instanceof BinlogItem.Dropped dropped && !hidesLikeADrop) {
            assertThat(database.wasEverDropped(dropped.tableId()))
                    .as("only a table that was dropped counts as gone")
                    .isTrue();
        }
        batcher.add(item);
    }

    private boolean isListed(TableId id) {
        return database.latest(id).exists() && !database.isHidden(id);
    }

    public boolean isCaughtUp() {
        return done == database.end();
    }

    public void read(int entries, List<TableId> suspects) throws IOException, SQLException, InterruptedException {
        for (int i = 0; i < entries && !isCaughtUp(); i++) {
            accept(database.entry(done));
            schemas.reach(point(++done));
        }
        schemas.recheck(suspects, point(done));
        schemas.reach(point(done));
        send();
    }

    private void send() throws InterruptedException {
        batcher.settle(
                new BinlogPosition(SERVER.identity(), point(done), 1, null, 0),
                new CommitBarrier(SERVER, null, point(done)),
                0);
        batcher.send();
    }

    private void accept(ModelDatabase.Entry entry) throws IOException, SQLException {
        switch (entry.kind()) {
            case ROW, PARTIAL_ROW -> row(entry);
            case STATEMENT -> batcher.add(new BinlogItem.AllStale(RereadReason.STATEMENT));
            case DDL ->
                schemas.afterDdl(
                        new Ddl(List.of(entry.table()), DdlEffect.ANY),
                        database.drops(done) ? List.of(entry.table()) : List.of(),
                        point(done + 1));
            case TRUNCATE -> {
                if (schemas.of(entry.table()) != null) {
                    batcher.add(new BinlogItem.Truncated(entry.table()));
                } else {
                    schemas.afterTruncate(entry.table());
                }
            }
        }
    }

    private void row(ModelDatabase.Entry entry) throws IOException, SQLException {
        if (!schemas.isKnown(entry.table())) {
            schemas.recheck(List.of(entry.table()), point(done));
        }
        CapturedTable table = schemas.of(entry.table());
        if (table != null) {
            assertThat(table)
                    .as("the layout that the row was written in")
                    .isSameAs(ModelTables.of(entry.table(), entry.layout()));
            RowChangeCollector changes = new RowChangeCollector();
            changes.accept(image(entry, entry.before()), image(entry, entry.after()));
            changes.sendTo(batcher::add, table, Moment.outsideTheLog(0));
        } else if (schemas.isKnown(entry.table())) {
            batcher.add(new BinlogItem.StaleTable(entry.table(), RereadReason.LAYOUT_IN_DOUBT));
        }
    }

    private static RowImage image(ModelDatabase.Entry entry, Integer value) {
        if (value == null) {
            return null;
        }
        return entry.kind() == ModelDatabase.Kind.ROW
                ? ModelTables.image(entry.key(), value)
                : new RowImage(ModelTables.key(entry.key()), null);
    }

    @Override
    public Map<TableId, InspectedTable> inspect(Collection<TableId> tables) {
        meanwhile.run();
        Map<TableId, InspectedTable> found = new HashMap<>();
        for (TableId id : tables) {
            found.put(
                    id,
                    new InspectedTable(
                            probe(id),
                            isListed(id)
                                    ? ModelTables.of(id, database.latest(id).layout())
                                    : null));
        }
        return found;
    }

    @Override
    public BinlogPoint lookAhead() {
        meanwhile.run();
        skimmed = database.end();
        return point(skimmed);
    }

    @Override
    public BinlogPoint lastDdl(TableId table) {
        for (int i = skimmed - 1; i >= done; i--) {
            if (database.entry(i).kind() == ModelDatabase.Kind.DDL
                    && database.entry(i).table().equals(table)) {
                return point(i + 1);
            }
        }
        return BinlogPoint.NONE;
    }

    @Override
    public TableProbe probe(TableId table) {
        TableAccess absent =
                database.isHidden(table) && !hidesLikeADrop ? TableAccess.DENIED : TableAccess.NO_SUCH_TABLE;
        return new TableProbe(table, isListed(table) ? TableAccess.READABLE : absent, isListed(table));
    }

    @Override
    public CapturedTable remainsOf(TableId dropped) {
        return ModelTables.of(dropped, 1);
    }
}
