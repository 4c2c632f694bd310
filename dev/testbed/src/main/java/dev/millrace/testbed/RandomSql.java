package dev.millrace.testbed;

import java.util.List;
import java.util.Random;

/** Scripts that change the tables {@code a} and {@code b} in every way that we know of. Some fail, and may. */
public record RandomSql(Random random) {
    public static final List<String> TABLES = List.of("a", "b");
    public static final String COLUMNS = "(id INT PRIMARY KEY, n INT, s VARCHAR(20), body TEXT, parent INT)";

    public String next() {
        return random.nextInt(4) == 0 ? definition() : transaction();
    }

    public String transaction() {
        String xid = "'x" + random.nextInt(Integer.MAX_VALUE) + "'";
        return switch (random.nextInt(12)) {
            case 0 -> "SET binlog_row_image = " + pick("MINIMAL", "NOBLOB") + ";" + write() + write();
            case 1 -> "SET binlog_format = STATEMENT;" + write();
            case 2 -> "BEGIN;" + write() + "SAVEPOINT s;" + write() + write() + "ROLLBACK TO s;" + write() + "COMMIT";
            case 3 -> "BEGIN;" + write() + write() + "ROLLBACK";
            case 4 ->
                "XA START %1$s; %2$s XA END %1$s; XA PREPARE %1$s; XA %3$s %1$s"
                        .formatted(xid, write(), pick("COMMIT", "ROLLBACK"));
            case 5 -> "XA START %1$s; %2$s XA END %1$s; XA COMMIT %1$s ONE PHASE".formatted(xid, write());
            case 6 -> "SET binlog_transaction_compression = ON;" + write();
            case 7 -> "CREATE TEMPORARY TABLE a (id INT); INSERT INTO a VALUES (1); TRUNCATE a; DROP TABLE a";
            default -> "BEGIN;" + write() + write() + write() + "COMMIT";
        };
    }

    private String write() {
        int id = random.nextInt(30);
        int value = random.nextInt(100);
        return switch (random.nextInt(8)) {
            case 0 -> "DELETE FROM %s WHERE id BETWEEN %d AND %d;".formatted(table(), id, id + 2);
            case 1 -> "UPDATE IGNORE %s SET id = id + 1 WHERE id > %d ORDER BY id DESC;".formatted(table(), id);
            case 2, 3 -> "UPDATE %s SET n = %d WHERE id %% 5 = %d;".formatted(table(), value, id % 5);
            case 4 -> "REPLACE INTO %s (id, n, s) VALUES (%d, %d, 'é%d');".formatted(table(), id, value, value);
            default ->
                "INSERT IGNORE INTO %1$s (id, n, s, body, parent) VALUES (%2$d, %3$d, 's%3$d', 'b', %4$d), (%3$d, %2$d, NULL, NULL, NULL);"
                        .formatted(table(), id, value, random.nextInt(30));
        };
    }

    public String definition() {
        String table = table();
        String column = "c" + random.nextInt(3);
        String script =
                switch (random.nextInt(19)) {
                    case 0 -> "TRUNCATE $t";
                    case 1 -> "ALTER TABLE $t ADD $c INT " + pick("", "FIRST", "AFTER id");
                    case 2 -> "ALTER TABLE $t ADD $c VARCHAR(9) DEFAULT '" + random.nextInt(9) + "'";
                    case 3 -> "ALTER TABLE $t DROP $c";
                    case 4 -> "ALTER TABLE $t DROP n; ALTER TABLE $t ADD n INT AFTER id";
                    case 5 ->
                        "ALTER TABLE $t MODIFY n "
                                + pick("INT", "BIGINT UNSIGNED", "VARCHAR(9)", "SMALLINT NOT NULL DEFAULT 7");
                    case 6 ->
                        pick(
                                "CREATE INDEX by_n ON $t (n)",
                                "DROP INDEX by_n ON $t",
                                "ALTER TABLE $t COMMENT 'x'",
                                "OPTIMIZE TABLE $t");
                    case 7 -> "RENAME TABLE a TO swap, b TO a, swap TO b";
                    case 8 ->
                        "DROP TABLE IF EXISTS _$t_gho, _$t_del; CREATE TABLE _$t_gho LIKE $t; INSERT INTO _$t_gho SELECT * FROM $t WHERE id % 2;"
                                + " RENAME TABLE $t TO _$t_del, _$t_gho TO $t; DROP TABLE _$t_del";
                    case 9 ->
                        "SET foreign_key_checks = 0; DROP TABLE $t; CREATE TABLE $t " + COLUMNS
                                + "; INSERT INTO $t (id, n) VALUES (1, 1), (2, 2)";
                    case 10 ->
                        "ALTER TABLE $t PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (10), PARTITION p1 VALUES LESS THAN MAXVALUE)";
                    case 11 ->
                        "ALTER TABLE $t " + pick("TRUNCATE PARTITION p0", "DROP PARTITION p0", "REMOVE PARTITIONING");
                    case 12 -> "ALTER TABLE $t ENGINE = " + pick("InnoDB", "MyISAM");
                    case 13 -> "ALTER TABLE $t CONVERT TO CHARACTER SET " + pick("latin1", "utf8mb4");
                    case 14, 15 ->
                        "SET foreign_key_checks = 0; ALTER TABLE b ADD CONSTRAINT up FOREIGN KEY (parent) REFERENCES "
                                + table() + " (id) ON DELETE " + pick("CASCADE", "SET NULL") + " ON UPDATE "
                                + pick("CASCADE", "SET NULL");
                    case 16 -> "ALTER TABLE $t DROP FOREIGN KEY up";
                    case 17 ->
                        "DROP TABLE IF EXISTS swap; CREATE TABLE swap (PRIMARY KEY (id)) SELECT * FROM $t WHERE id < 20; DROP TABLE $t; RENAME TABLE swap TO $t";
                    default -> "FLUSH BINARY LOGS";
                };
        return script.replace("$t", table).replace("$c", column);
    }

    private String table() {
        return pick("a", "b");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
