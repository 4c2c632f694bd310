package dev.millrace.source.binlog.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.source.binlog.protocol.QueryEvent;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.TableId;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.utils.Utils;

/** Decodes a logged statement from its client's charset, so that the names in it match the catalog's. */
final class StatementDecoder {
    /** This limit is far more than any DDL needs, and well within any server's packet limit. */
    private static final int MAX_CONVERTED = 512 << 10;

    private static final char REPLACEMENT = 0xFFFD;

    private final BinlogConnections connections;
    private final Map<Integer, String> charsets = new HashMap<>();

    StatementDecoder(BinlogConnections connections) {
        this.connections = connections;
    }

    /** Whether {@link #of} is sure to return all of the statement. */
    static boolean isWhole(QueryEvent query) {
        return query.text().remaining() <= MAX_CONVERTED;
    }

    String of(QueryEvent query) throws SQLException {
        ByteBuffer bytes = query.text();
        String utf8 = UTF_8.decode(bytes.duplicate()).toString();
        if (utf8.length() == bytes.remaining() && utf8.indexOf(REPLACEMENT) < 0) {
            return utf8;
        }
        String charset = charset(query.collation());
        if (charset.startsWith("utf8") || charset.equals("binary")) {
            return utf8;
        }
        String converted = Jdbc.text(
                connections.sql(),
                "SELECT CONVERT(CONVERT(? USING " + TableId.quote(charset) + ") USING utf8mb4)",
                (Object) Utils.toArray(bytes.slice().limit(Math.min(bytes.remaining(), MAX_CONVERTED))));
        return Objects.requireNonNullElse(converted, utf8);
    }

    private String charset(int collation) throws SQLException {
        String charset = charsets.get(collation);
        if (charset == null) {
            String sql = "SELECT CHARACTER_SET_NAME FROM information_schema.COLLATIONS WHERE ID = ?";
            // MariaDB leaves its newer Unicode collations out of this list.
            charset = Objects.requireNonNullElse(Jdbc.text(connections.sql(), sql, collation), "utf8mb4");
            charsets.put(collation, charset);
        }
        return charset;
    }
}
