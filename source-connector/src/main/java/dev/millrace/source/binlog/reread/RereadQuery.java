package dev.millrace.source.binlog.reread;

import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.TaskMessage.Answer;
import dev.millrace.source.binlog.change.TaskMessage.ChunkExtent;
import dev.millrace.source.binlog.change.TaskMessage.KeysExtent;
import dev.millrace.source.binlog.change.TaskMessage.Rows;
import dev.millrace.source.binlog.change.TaskMessage.TooManyKeys;
import dev.millrace.source.binlog.reread.SelectedRange.End;
import dev.millrace.source.document.DocumentReader;
import dev.millrace.source.document.JoinedDocument;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.Chunk;
import dev.millrace.source.mysql.table.KeyLookupResult;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.mysql.table.Relation;
import dev.millrace.source.mysql.table.RowImage;
import dev.millrace.source.mysql.table.SchemaChangedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Selects the rows of one read request, without locks.
 *
 * <p>Without an exact barrier, a transaction can be in the binlog and not yet committed. So the rows are read twice,
 * first uncommitted and then committed. A row that differs between the two is reported as unsettled, and is read again
 * later.
 */
final class RereadQuery {
    static final long MAX_BYTES = 4 << 20;

    private final ReadSession session;
    private final DocumentReader documents;

    RereadQuery(ReadSession session) {
        this.session = session;
        documents = new DocumentReader(session);
    }

    /** Lists the tables that the read selects from.  */
    static List<TableId> tablesOf(ReadRequest read) {
        return read.table() instanceof JoinedDocument document
                ? document.tableIds()
                : List.of(read.table().id());
    }

    boolean isOnServerOf(ReadRequest read) throws SQLException {
        return session.server().identity().equals(read.barrier().server().identity());
    }

    /** Selects a chunk's rows. With a bound it goes on to that as far as memory allows, since documents come in batches. */
    SelectedRange range(ReadRequest.OfChunk read, @Nullable String upTo) throws SQLException, SchemaChangedException {
        SelectedRange range = step(read, upTo);
        while (upTo != null && range.end() == End.LIMIT && hasRoom(range, read.maxRows())) {
            range = range.followedBy(
                    step(read.from(range.cursor(), read.maxRows() - range.rows().size()), upTo));
        }
        return range;
    }

    /** Returns the cursor that lies so many rows after another, or null if there is none or it cannot be found. */
    @Nullable
    String cursorAfter(ReadRequest.OfChunk read, @Nullable String after, int rows) {
        try {
            return read.table() instanceof JoinedDocument document
                    ? documents.cursorAfter(document, after, rows)
                    : session.rows().cursorAfter((CapturedTable) read.table(), after, rows);
        } catch (SQLException | DataException e) {
            return null; // The read of the rows meets the same failure, and knows what it means.
        }
    }

    Rows answer(ReadRequest.OfChunk read, SelectedRange range) throws SQLException {
        boolean last = range.end() == End.TABLE;
        long tableRows = read.after() == null && !last
                ? session.estimateRows(
                        read.table() instanceof JoinedDocument document
                                ? document.rootId()
                                : read.table().id())
                : -1;
        return new Rows(range.rows(), range.unsettled(), new ChunkExtent(range.cursor(), last, tableRows));
    }

    private static boolean hasRoom(SelectedRange range, int maxRows) {
        return range.rows().size() < maxRows && range.bytes() < MAX_BYTES * 7 / 8;
    }

    private SelectedRange step(ReadRequest.OfChunk read, @Nullable String upTo)
            throws SQLException, SchemaChangedException {
        Chunk dirty = read.barrier().isExact() ? null : uncommitted(() -> next(read, upTo));
        boolean isCutShort = dirty != null && !dirty.last();
        String bound = dirty != null && isCutShort ? dirty.cursor() : upTo;
        Chunk clean = session.inTransaction(() -> next(read, bound));
        return new SelectedRange(
                clean.rows(),
                dirty == null ? List.of() : differing(dirty.rows(), clean.rows()),
                bound != null && clean.last() ? bound : clean.cursor(),
                isCutShort || !clean.last() ? End.LIMIT : upTo == null ? End.TABLE : End.BOUND);
    }

    private Chunk next(ReadRequest.OfChunk read, @Nullable String upTo) throws SQLException, SchemaChangedException {
        return read.table() instanceof JoinedDocument document
                ? documents.next(document, read.after(), upTo, read.maxRows(), MAX_BYTES)
                : session.rows().next((CapturedTable) read.table(), read.after(), upTo, read.maxRows(), MAX_BYTES);
    }

    Answer keys(ReadRequest.OfKeys read) throws SQLException, SchemaChangedException {
        List<RowKey> wanted = read.table() instanceof JoinedDocument document
                ? session.inTransaction(() -> documents.roots(document, read.keys()))
                        .orElse(null)
                : read.keys();
        if (wanted == null) {
            return new TooManyKeys();
        }
        List<RowKey> first = wanted.subList(0, Math.min(wanted.size(), ReadRequest.OfKeys.MAX_KEYS));
        // MariaDB's snapshot position passes an XA COMMIT a moment before its rows are visible.
        boolean exact = read.barrier().isExact() && !read.barrier().server().mariaDb();
        KeyLookupResult dirty = exact ? null : uncommitted(() -> byKeys(read.table(), first));
        KeyLookupResult clean = session.inTransaction(
                () -> byKeys(read.table(), dirty == null ? first : first.subList(0, dirty.keysDone())));
        return new Rows(
                clean.rows(),
                dirty == null ? List.of() : differing(dirty.rows(), clean.rows()),
                KeysExtent.first(clean.keysDone(), wanted));
    }

    private KeyLookupResult byKeys(Relation table, List<RowKey> keys) throws SQLException, SchemaChangedException {
        return table instanceof JoinedDocument document
                ? documents.byKeys(document, keys, MAX_BYTES)
                : session.rows().byKeys((CapturedTable) table, keys, MAX_BYTES);
    }

    private static List<RowKey> differing(List<RowImage> dirty, List<RowImage> clean) {
        Map<RowKey, RowImage> unmatched = new HashMap<>();
        dirty.forEach(row -> unmatched.put(Objects.requireNonNull(row.key()), row));
        List<RowKey> keys = new ArrayList<>();
        for (RowImage row : clean) {
            RowImage seen = unmatched.remove(row.key());
            if (seen == null || !Arrays.equals(seen.json(), row.json())) {
                keys.add(Objects.requireNonNull(row.key()));
            }
        }
        keys.addAll(unmatched.keySet());
        return keys;
    }

    private <T> T uncommitted(ReadSession.Step<T> step) throws SQLException, SchemaChangedException {
        Jdbc.run(session.connection(), "SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
        return session.inTransaction(step);
    }
}
