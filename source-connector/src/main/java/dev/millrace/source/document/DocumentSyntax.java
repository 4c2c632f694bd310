package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.TokenCursor;
import dev.millrace.source.mysql.sql.UnexpectedSqlException;
import dev.millrace.source.mysql.table.JoinQuery.Match;
import dev.millrace.source.mysql.table.JoinQuery.Sort;
import dev.millrace.source.select.Shard;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Parses the values of a document's settings. A name is bare or in backticks, and each error shows the right form. */
final class DocumentSyntax {
    private DocumentSyntax() {}

    static TableId table(String text) {
        return parse(
                Shard.asWords(text),
                "Write db.table.",
                sql -> new TableId(Shard.fromWords(nameBefore(sql, ".")), Shard.fromWords(name(sql))));
    }

    static String database(String text) {
        return parse(Shard.asWords(text), "Write the name of one database.", sql -> Shard.fromWords(name(sql)));
    }

    static List<String> columns(String text) {
        return list(text, "Write columns with commas between, as in: id, name", DocumentSyntax::name, ",");
    }

    static List<String> oneColumn(String text) {
        List<String> columns = columns(text);
        if (columns.size() > 1) {
            throw new IllegalArgumentException("Name one column, or use columns to embed objects.");
        }
        return columns;
    }

    static List<Match> matches(String text) {
        String form = "Write a column of the table above, =, and a column of this one, as in: id = order_id."
                + " Put AND between several.";
        return list(text, form, sql -> new Match(nameBefore(sql, "="), name(sql)), ",", "AND");
    }

    static List<Sort> order(String text) {
        String form = "Write columns as after ORDER BY, as in: position, created_at DESC";
        return list(text, form, sql -> new Sort(name(sql), !sql.accept("ASC") && sql.accept("DESC")), ",");
    }

    private static <T> List<T> list(String text, String form, Function<TokenCursor, T> item, String... separators) {
        return parse(text, form, sql -> {
            List<T> items = new ArrayList<>();
            do {
                items.add(item.apply(sql));
            } while (sql.acceptAny(separators) && !sql.at(")"));
            return items;
        });
    }

    private static <T> T parse(String text, String form, Function<TokenCursor, T> grammar) {
        try {
            // A semicolon or a comment would hide the added parenthesis, so neither can cut the value short unnoticed.
            TokenCursor sql = new TokenCursor(text + " )", "", 0);
            T value = grammar.apply(sql);
            sql.expect(")");
            if (!sql.atEnd()) {
                throw new IllegalArgumentException(form);
            }
            return value;
        } catch (UnexpectedSqlException e) {
            throw new IllegalArgumentException(form, e);
        }
    }

    private static String nameBefore(TokenCursor sql, String symbol) {
        String name = name(sql);
        sql.expect(symbol);
        return name;
    }

    /** Unlike SQL, a setting needs no backticks around a name with hyphens. */
    private static String name(TokenCursor sql) {
        String first = sql.name();
        return sql.accept("-") ? first + '-' + name(sql) : first;
    }
}
