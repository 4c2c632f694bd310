package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** MySQL or MariaDB on its own defaults, apart from a row-format binlog and the flags given. */
public final class Database extends Server {
    /** An account that has SELECT, REPLICATION SLAVE and REPLICATION CLIENT, and nothing else. */
    public static final String USER = "sync";

    public static final String PASSWORD = "sync";

    /** The servers, each pinned to a release series. */
    public enum Kind {
        MYSQL("mysql", "9.7"),
        MYSQL_8_4("mysql-8.4", "8.4"),
        MYSQL_8_0("mysql-8.0", "8.0"),
        MYSQL_5_7("mysql-5.7", "5.7"),
        MARIADB("mariadb", "11.8"),
        MARIADB_10("mariadb-10", "10.11");

        private final String label;
        private final String version;

        Kind(String label, String version) {
            this.label = label;
            this.version = version;
        }

        public static Kind named(String name) {
            return Choice.named(name, values());
        }

        /** The kind that {@code -Dmillrace.database} names; MySQL 9.7 without it. */
        public static Kind selected() {
            return named(System.getProperty("millrace.database", MYSQL.label));
        }

        public boolean isMariaDb() {
            return this == MARIADB || this == MARIADB_10;
        }

        String version() {
            return version;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    private final Kind kind;
    private final List<String> flags;

    private Database(Kind kind, int port, List<String> flags) {
        super(
                Container.isPreferred()
                        ? Container.database(kind, port, flags)
                        : LocalDatabase.create(kind, port, flags),
                port);
        this.flags = flags;
        this.kind = kind;
    }

    /** Starts an empty server. Flags are mysqld's, such as {@code --gtid-mode=OFF}. */
    public static Database start(Kind kind, String... flags) {
        Stream<String> always =
                Stream.of("--server-id=1", "--log-bin=binlog", "--binlog-format=ROW", "--secure-file-priv=");
        Database database = new Database(
                kind,
                Machine.freePort(),
                Stream.concat(always, Stream.of(flags)).toList());
        database.restart();
        database.run("""
                SET sql_log_bin = 0;
                CREATE USER %1$s IDENTIFIED BY '%2$s';
                GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s
                """.formatted(USER, PASSWORD));
        return database;
    }

    public Kind kind() {
        return kind;
    }

    List<String> flags() {
        return flags;
    }

    /** Has no database, account or options. */
    public String jdbcUrl() {
        return "jdbc:mariadb://" + host() + ":" + port() + "/";
    }

    /** A new session as root, with the server's own SQL mode and time zone. */
    public Connection connect() throws SQLException {
        String options = "?jdbcCompliantTruncation=false&forceConnectionTimeZoneToSession=false"
                + "&allowPublicKeyRetrieval=true";
        return DriverManager.getConnection(jdbcUrl() + options, "root", "");
    }

    /** Runs a script as root in one new session. It may use {@code DELIMITER}, as in the mysql client. */
    public void run(String script) {
        query(script);
    }

    /** As {@link #run}, and returns the rows of the last statement as text; NULL is null. */
    public List<List<String>> query(String script) {
        return attempt("use the database", () -> {
            try (Connection session = connect();
                    Statement statement = session.createStatement()) {
                statement.setEscapeProcessing(false);
                List<List<String>> rows = List.of();
                for (String sql : SqlScript.statements(script)) {
                    rows = execute(statement, sql);
                }
                return rows;
            }
        });
    }

    /** The first column of the first row of {@link #query}. */
    public String value(String script) {
        return query(script).get(0).get(0);
    }

    /** Removes every binlog file but a new one. A file stays while a dump thread reads it, hence the repeats. */
    public void purgeBinlog() {
        Wait.upTo(Duration.ofMinutes(1)).until("the binlog is purged; is a reader still connected?", () -> {
            run("FLUSH BINARY LOGS");
            return query("PURGE BINARY LOGS TO '" + binlogEnd().get(0) + "'; SHOW BINARY LOGS")
                            .size()
                    == 1;
        });
    }

    /** The newest binlog file's name and size. */
    List<String> binlogEnd() {
        List<List<String>> files = query("SHOW BINARY LOGS");
        return files.get(files.size() - 1);
    }

    private static List<List<String>> execute(Statement statement, String sql) {
        List<List<String>> rows = new ArrayList<>();
        try {
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row);
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new TestbedException(e.getMessage() + " in: " + sql.substring(0, Math.min(sql.length(), 300)), e);
        }
    }

    @Override
    void probe() {
        run("SELECT 1");
    }
}
