package dev.millrace.source.binlog.reread;

import dev.millrace.source.binlog.change.Message.Answer;
import dev.millrace.source.binlog.change.Message.Keys;
import dev.millrace.source.binlog.change.Message.Rows;
import dev.millrace.source.binlog.change.Message.TooManyKeys;
import dev.millrace.source.binlog.change.Message.UpTo;
import dev.millrace.source.binlog.change.Read;
import dev.millrace.source.document.Document;
import dev.millrace.source.document.DocumentReader;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.connection.Sql;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Catalog;
import dev.millrace.source.mysql.table.Chunk;
import dev.millrace.source.mysql.table.Image;
import dev.millrace.source.mysql.table.LayoutChangedException;
import dev.millrace.source.mysql.table.Lookup;
import dev.millrace.source.mysql.table.Relation;
import dev.millrace.source.mysql.table.RowReader;
import dev.millrace.source.mysql.table.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Selects the rows of one read, without locks.
 *
 * <p>Where the barrier proves nothing, it looks at the rows uncommitted first. A transaction that is in the log but
 * not yet committed holds its rows, so that look shows its values; a row that then reads the same committed has no
 * such change outstanding.
 */
final class Select {
    private static final long MAX_BYTES = 4 << 20;

    private final Connection connection;
    private final RowReader reader;
    private final DocumentReader documents;

    Select(Connection connection, Catalog catalog) {
        this.connection = connection;
        this.reader = new RowReader(connection, catalog);
        this.documents = new DocumentReader(reader);
    }

    Answer rows(Read read) throws SQLException, LayoutChangedException {
        return read instanceof Read.OfChunk chunk ? chunk(chunk) : keys((Read.OfKeys) read);
    }

    private Rows chunk(Read.OfChunk read) throws SQLException, LayoutChangedException {
        Chunk dirty = read.barrier().isExact() ? null : uncommitted(() -> next(read, null));
        boolean bounded = dirty != null && !dirty.last();
        String upTo = dirty != null && bounded ? dirty.cursor() : null;
        Chunk clean = committed(() -> next(read, upTo));
        return new Rows(
                clean.rows(),
                dirty == null ? List.of() : differing(dirty.rows(), clean.rows()),
                new UpTo(
                        bounded && clean.last() ? upTo : clean.cursor(),
                        clean.last() && !bounded,
                        read.after() == null && !clean.last()
                                ? estimate(
                                        read.table() instanceof Document document
                                                ? document.rootId()
                                                : read.table().id())
                                : -1));
    }

    private Chunk next(Read.OfChunk read, @Nullable String upTo) throws SQLException, LayoutChangedException {
        return read.table() instanceof Document document
                ? documents.next(document, read.after(), upTo, read.maxRows(), MAX_BYTES)
                : reader.next((Table) read.table(), read.after(), upTo, read.maxRows(), MAX_BYTES);
    }

    private Answer keys(Read.OfKeys read) throws SQLException, LayoutChangedException {
        List<Key> wanted = read.table() instanceof Document document
                ? committed(() -> documents.roots(document, read.keys())).orElse(null)
                : read.keys();
        if (wanted == null) {
            return new TooManyKeys();
        }
        List<Key> first = wanted.subList(0, Math.min(wanted.size(), Read.OfKeys.MOST));
        // MariaDB's snapshot position passes an XA COMMIT a moment before its rows show.
        boolean exact = read.barrier().isExact() && !read.barrier().server().mariaDb();
        Lookup dirty = exact ? null : uncommitted(() -> byKeys(read.table(), first));
        Lookup clean =
                committed(() -> byKeys(read.table(), dirty == null ? first : first.subList(0, dirty.keysDone())));
        return new Rows(
                clean.rows(),
                dirty == null ? List.of() : differing(dirty.rows(), clean.rows()),
                Keys.first(clean.keysDone(), wanted));
    }

    private Lookup byKeys(Relation table, List<Key> keys) throws SQLException, LayoutChangedException {
        return table instanceof Document document
                ? documents.byKeys(document, keys, MAX_BYTES)
                : reader.byKeys((Table) table, keys, MAX_BYTES);
    }

    private static List<Key> differing(List<Image> dirty, List<Image> clean) {
        Map<Key, Image> unmatched = new HashMap<>();
        dirty.forEach(row -> unmatched.put(Objects.requireNonNull(row.key()), row));
        List<Key> keys = new ArrayList<>();
        for (Image row : clean) {
            Image seen = unmatched.remove(row.key());
            if (seen == null || !Arrays.equals(seen.json(), row.json())) {
                keys.add(Objects.requireNonNull(row.key()));
            }
        }
        keys.addAll(unmatched.keySet());
        return keys;
    }

    private long estimate(TableId table) throws SQLException {
        String rows = Sql.text(
                connection,
                "SELECT TABLE_ROWS FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
                table.db(),
                table.table());
        return rows == null ? -1 : Long.parseLong(rows);
    }

    private <T> T uncommitted(Step<T> step) throws SQLException, LayoutChangedException {
        Sql.run(connection, "SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
        return committed(step);
    }

    private <T> T committed(Step<T> step) throws SQLException, LayoutChangedException {
        Sql.run(connection, "START TRANSACTION READ ONLY");
        try {
            return step.run();
        } finally {
            if (!connection.isClosed()) {
                Sql.run(connection, "COMMIT");
            }
        }
    }

    private interface Step<T> {
        T run() throws SQLException, LayoutChangedException;
    }
}
