package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Maps MySQL's data types to the classes that decode them. To add a column type, implement {@link ColumnType} (or
 * {@link KeyType} if it can be in a key) and add a case to {@link #of}. If the binlog has a new type code for it, add
 * that to {@link BinlogType#read}. {@code ValuesIT} compares the values from the binlog with those from a SELECT.
 */
public final class ColumnTypes {
    private static final int MYSQL_8 = 80_000;

    private final RenderOptions rendering;
    private final ServerInfo server;
    private final Map<String, MySqlCharset> codePages = new ConcurrentHashMap<>();

    public ColumnTypes(RenderOptions rendering, ServerInfo server) {
        this.rendering = rendering;
        this.server = server;
    }

    /** Queries the server only for a charset that is new to this object, and for labels that are in doubt. */
    public ColumnType of(Connection connection, TableId table, ColumnDeclaration column) throws SQLException {
        boolean unsigned = column.isUnsigned();
        String dataType = column.dataType();
        String columnType = column.columnType();
        return switch (dataType) {
            case "tinyint" -> {
                boolean flag = rendering.tinyIntOneIsBoolean() && columnType.equals("tinyint(1)");
                yield new IntegerType(BinlogType.TINY, 8, unsigned, flag ? ValueKind.BOOLEAN : ValueKind.INT16);
            }
            case "smallint" ->
                new IntegerType(BinlogType.SHORT, 16, unsigned, unsigned ? ValueKind.INT32 : ValueKind.INT16);
            case "mediumint" -> new IntegerType(BinlogType.INT24, 24, unsigned, ValueKind.INT32);
            case "int" -> new IntegerType(BinlogType.LONG, 32, unsigned, unsigned ? ValueKind.INT64 : ValueKind.INT32);
            case "bigint" ->
                new IntegerType(BinlogType.LONGLONG, 64, unsigned, unsigned ? ValueKind.UINT64 : ValueKind.INT64);
            case "year" -> new YearType(columnType.equals("year(2)"));
            case "bit" -> new BitType(column.precision());
            case "decimal" -> new DecimalType(column.precision(), column.scale());
            case "float", "double" -> new FloatType(dataType.equals("float"), columnType.contains("("));
            case "date" -> new DateType(ValueKind.DATE, 0, null, false);
            case "datetime" -> new DateType(ValueKind.DATETIME, column.scale(), rendering.datetimeZone(), false);
            case "timestamp" -> new DateType(ValueKind.TIMESTAMP, column.scale(), null, false);
            case "time" -> new TimeType(column.scale());
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> {
                TextType text = new TextType(StringStorage.of(column), encoding(connection, column.charset()));
                yield column.checkedJson() ? new JsonTextType(text) : text;
            }
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
                new BinaryType(StringStorage.of(column));
            case "enum", "set" -> new EnumSetType(dataType.equals("set"), labels(connection, table, column));
            case "json" -> new JsonType(server.version() >= MYSQL_8);
            case "vector" -> new VectorType((int) column.octets() / Float.BYTES);
            case "uuid" -> AddressType.UUID;
            case "inet4" -> AddressType.INET4;
            case "inet6" -> AddressType.INET6;
            case "point" -> new GeometryType(column.srid().equals("4326"));
            default -> GeometryType.NAMES.contains(dataType) ? new GeometryType(false) : new UnknownType();
        };
    }

    /**
     * Returns an ENUM or SET type that is selected as text. Through a derived table, MySQL 5.7 gives its number as 0.
     */
    public static ColumnType labelsAsText(boolean set) {
        return new EnumSetType(set, new EnumLabels(List.of(), Set.of(0)));
    }

    /** Returns the type of a comparison's result. */
    public static ColumnType truthValue() {
        return new IntegerType(BinlogType.TINY, 8, false, ValueKind.BOOLEAN);
    }

    /** Returns the type of text that a statement computes. It is short as a rule, even where it is made of a LONGTEXT. */
    public static ColumnType computedText() {
        ColumnDeclaration text = new ColumnDeclaration("", "varchar", "varchar", "utf8mb4", 0, 0, 0, "", false);
        return new TextType(StringStorage.of(text), Utf8Charset.MB4);
    }

    private EnumLabels labels(Connection connection, TableId table, ColumnDeclaration column) throws SQLException {
        EnumLabels listed = EnumLabels.of(column);
        try {
            return listed.areCertain() || server.version() < MYSQL_8
                    ? listed
                    : listed.confirmed(connection, table, column);
        } catch (SQLSyntaxErrorException goneOrForbidden) {
            return listed;
        }
    }

    private MySqlCharset encoding(Connection connection, String charset) throws SQLException {
        return switch (charset) {
            case "utf8mb4" -> Utf8Charset.MB4;
            case "utf8", "utf8mb3" -> new Utf8Charset("utf8mb3", Character.MAX_VALUE);
            case "ucs2", "utf16" -> new WideCharset(charset, 2, StandardCharsets.UTF_16BE);
            case "utf16le" -> new WideCharset(charset, 2, StandardCharsets.UTF_16LE);
            case "utf32" -> new WideCharset(charset, 4, Charset.forName("UTF-32BE"));
            default -> {
                MySqlCharset page = codePages.get(charset);
                if (page == null) {
                    page = CodePage.learn(connection, charset);
                    codePages.put(charset, page);
                }
                yield page;
            }
        };
    }
}
