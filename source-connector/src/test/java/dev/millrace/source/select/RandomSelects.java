package dev.millrace.source.select;

import static java.util.stream.Collectors.joining;

import java.util.Random;
import java.util.stream.Stream;

/**
 * Makes random deterministic statements, and random writes to their tables. Every table and derived table has the
 * columns id, x, y, k and tag, with few distinct values, so that any join matches some rows.
 */
public final class RandomSelects {
    /** a.x follows b, and c.x follows a, by foreign keys. d has no key. */
    public static final String TABLES = """
            CREATE TABLE b (id INT PRIMARY KEY, x INT, y INT, k INT, tag VARCHAR(9), KEY (x));
            CREATE TABLE a (id INT PRIMARY KEY, x INT, y INT, k INT, tag VARCHAR(9),
                FOREIGN KEY (x) REFERENCES b (id) ON DELETE SET NULL ON UPDATE CASCADE);
            CREATE TABLE c (id BIGINT PRIMARY KEY, x INT, y INT, k INT, tag VARCHAR(9),
                FOREIGN KEY (x) REFERENCES a (id) ON DELETE CASCADE ON UPDATE CASCADE);
            CREATE TABLE d (id INT, x INT, y SMALLINT, k INT, tag VARCHAR(9));
            CREATE VIEW v AS SELECT COUNT(*) AS id, x, MAX(y) AS y, SUM(k) AS k, MIN(tag) AS tag FROM c GROUP BY x;
            """;

    private static final String COLUMNS = "id, x, y, k, tag";

    private final Random random;
    private int aliases;
    private int migrations;
    private boolean hasCte;

    public RandomSelects(Random random) {
        this.random = random;
    }

    /** The result has the columns id, which is its key, p and q. */
    public String statement() {
        hasCte = false;
        String with = random.nextInt(4) == 0 ? "WITH w AS (" + query(1) + ") " : "";
        hasCte = !with.isEmpty();
        String root = pick("a", "b", "c");
        return with
                + switch (random.nextInt(5)) {
                    case 0 ->
                        "SELECT r.id, %s AS p, %s AS q FROM %s r WHERE %s"
                                .formatted(scalar("r", 2), scalar("r", 1), root, condition("r", 1));
                    case 1 ->
                        "SELECT r.id, j.k AS p, %s AS q FROM %s r %s JOIN %s j ON j.id = r.%s AND %s"
                                .formatted(
                                        scalar("j", 1),
                                        root,
                                        pick("LEFT", "INNER"),
                                        pick("a", "b", "c"),
                                        column(),
                                        condition("j", 0));
                    case 2 ->
                        "SELECT r.id, %s AS p, SUM(r.k) OVER (%s) AS q FROM %s r"
                                .formatted(scalar("r", 1), pick("", "PARTITION BY r.x", "PARTITION BY r.id"), root);
                    default -> grouped();
                };
    }

    private String grouped() {
        String key = random.nextInt(5) == 0 ? "j." + column() : "r." + column();
        String first = join("r", "j", 2);
        String second = join(pick("r", "j"), "m", 1);
        return "SELECT %s AS id, COUNT(*) + SUM(j.k) AS p, MAX(%s) AS q FROM %s r %s %s WHERE %s GROUP BY %s %s"
                .formatted(
                        key,
                        pick("m.y", "m.k + r.k", scalar("m", 0)),
                        relation(1),
                        first,
                        second,
                        condition(pick("r", "j", "m"), 1),
                        key,
                        pick("", "", "HAVING COUNT(m.id) < 4"));
    }

    private String join(String left, String alias, int depth) {
        String on =
                equality(alias, left) + (random.nextBoolean() ? " AND " + condition(pick(alias, alias, left), 0) : "");
        return "%s JOIN %s %s ON %s"
                .formatted(pick("LEFT", "LEFT", "LEFT", "INNER", "RIGHT"), relation(depth), alias, on);
    }

    private String equality(String one, String other) {
        String equal = one + '.' + column() + " = " + other + '.' + column();
        return switch (random.nextInt(15)) {
            case 0 -> equal.replace("=", pick("<", "<=>"));
            case 1 -> "(" + equal + pick(" OR ", " || ") + one + ".k = 1)";
            case 3 ->
                "%s.%s = (SELECT %s(s.%s) FROM %s s WHERE s.x = %s.id)"
                        .formatted(one, column(), pick("MIN", "MAX", "SUM"), column(), pick("c", "d"), other);
            case 4 ->
                "%s.%s IN (SELECT s.y FROM %s s WHERE s.x = %s.id)".formatted(one, column(), pick("c", "d"), other);
            case 5 ->
                "EXISTS (SELECT %s FROM %s s WHERE s.y = %s.%s AND s.x = %s.id)"
                        .formatted(pick("1", "1", "COUNT(*)"), pick("c", "d"), one, column(), other);
            case 2 -> equal + " AND " + other + ".k = " + one + ".k";
            default -> equal;
        };
    }

    private String relation(int depth) {
        if (depth == 0 || random.nextInt(3) == 0) {
            return hasCte && random.nextInt(3) == 0 ? "w" : pick("a", "b", "c", "d", "v");
        }
        return "(" + query(depth - 1) + ")";
    }

    private String query(int depth) {
        String t = "t" + aliases++;
        String u = "t" + aliases++;
        String from = relation(depth) + ' ' + t;
        return switch (random.nextInt(8)) {
            case 0 -> "SELECT %s FROM %s WHERE %s".formatted(COLUMNS, from, condition(t, depth));
            case 1 ->
                "SELECT MIN(id) AS id, x, COUNT(*) AS y, SUM(k) AS k, MIN(tag) AS tag FROM %s GROUP BY x"
                        .formatted(from);
            case 2 ->
                "SELECT id, x, y, RANK() OVER (%s ORDER BY %s.k) AS k, tag FROM %s"
                        .formatted(pick("", "PARTITION BY x", "PARTITION BY y, x"), t, from);
            case 3 -> "SELECT %1$s FROM %2$s ORDER BY %3$s, %1$s LIMIT 3".formatted(COLUMNS, from, column());
            case 4 ->
                "SELECT %s FROM %s UNION %s SELECT x, id, k, y, tag FROM %s"
                        .formatted(COLUMNS, from, pick("", "ALL"), pick("c", "d"));
            case 5 -> "SELECT DISTINCT x AS id, x, y, 1 AS k, 'b' AS tag FROM " + from;
            case 6 ->
                "SELECT %1$s.id, x, %2$s.y, %2$s.k, %1$s.tag FROM %3$s %4$s JOIN %5$s %2$s USING (x)"
                        .formatted(t, u, from, pick("LEFT", "INNER", "RIGHT"), relation(0));
            default ->
                "SELECT %1$s.id, %2$s.x, %1$s.y, %2$s.k, %2$s.tag FROM %3$s %4$s"
                        .formatted(t, u, from, join(t, u, depth));
        };
    }

    private String scalar(String outer, int depth) {
        String t = "t" + aliases++;
        String rows =
                "FROM %s %s WHERE %s AND %s".formatted(relation(depth), t, equality(t, outer), condition(t, depth - 1));
        return switch (random.nextInt(5)) {
            case 0 -> "(SELECT COUNT(*) " + rows + ")";
            case 1 -> "(SELECT SUM(y) " + rows + ")";
            case 2 -> "(SELECT %1$s.k %2$s ORDER BY %1$s.y DESC, %1$s.k LIMIT 1)".formatted(t, rows);
            case 3 -> "(SELECT GROUP_CONCAT(%1$s.k ORDER BY %1$s.k) %2$s)".formatted(t, rows);
            default -> "CAST((" + condition(outer, 1) + ") AS SIGNED)";
        };
    }

    private String condition(String alias, int depth) {
        String t = "t" + aliases++;
        String column = alias + '.' + column();
        return switch (random.nextInt(depth > 0 ? 10 : 7)) {
            case 0 -> column + pick(" = ", " <> ", " < ", " >= ") + random.nextInt(5);
            case 1 -> column + pick(" IS NULL", " IS NOT NULL", " IN (1, 2, 3)", " NOT IN (1, 2)");
            case 2 -> alias + ".tag" + pick(" = 'a'", " <> 'b'", " IN ('A', 'b')", " LIKE 'a%'");
            case 3 -> "3 > " + column;
            case 4, 5, 6 -> "TRUE";
            case 7 ->
                "%s EXISTS (SELECT 1 FROM %s %s WHERE %s)"
                        .formatted(pick("", "NOT"), relation(depth - 1), t, equality(t, alias));
            default ->
                "%s %s IN (SELECT %s.%s FROM %s %3$s WHERE %s)"
                        .formatted(column, pick("", "NOT"), t, column(), relation(depth - 1), condition(t, 0));
        };
    }

    public String writes(int count) {
        return Stream.generate(this::write).limit(count).collect(joining(";\n", "", ";\n"));
    }

    /** Returns DDL that the statements outlive. */
    public String migration() {
        String table = pick("a", "b", "c", "d");
        return switch (random.nextInt(5)) {
            case 0 -> "ALTER TABLE %s ADD extra%d INT;".formatted(table, migrations++);
            case 1 -> "ALTER TABLE %s MODIFY k %s;".formatted(table, pick("INT", "BIGINT", "DECIMAL(9, 0)"));
            case 2 -> "TRUNCATE " + pick("c", "d") + ';';
            case 3 ->
                "CREATE TABLE d2 LIKE d; INSERT INTO d2 SELECT * FROM d WHERE k > 1; RENAME TABLE d TO d3, d2 TO d; DROP TABLE d3;";
            default -> "ALTER TABLE %s ADD KEY extra%d (y);".formatted(table, migrations++);
        };
    }

    private String write() {
        String table = pick("a", "b", "c", "d");
        int id = random.nextInt(7);
        return switch (random.nextInt(9)) {
            case 0 -> "DELETE FROM %s WHERE id = %d".formatted(table, id);
            case 1 -> "UPDATE IGNORE %s SET id = %d WHERE id = %d".formatted(table, random.nextInt(7), id);
            case 2 -> "UPDATE %s SET tag = %s WHERE id = %d".formatted(table, tag(), id);
            case 3, 4, 5 ->
                "UPDATE IGNORE %s SET %s = %s WHERE id = %d".formatted(table, pick("x", "y", "k"), value(), id);
            default ->
                "INSERT IGNORE INTO %s (%s) VALUES (%d, %s, %s, %s, %s)"
                        .formatted(table, COLUMNS, id, value(), value(), value(), tag());
        };
    }

    private String value() {
        return random.nextInt(8) == 0 ? "NULL" : Integer.toString(random.nextInt(7));
    }

    private String tag() {
        return pick("'a'", "'A'", "'á'", "'ab'", "'b'", "'c'", "NULL");
    }

    private String column() {
        return pick("id", "id", "x", "x", "y", "k");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
