package dev.millrace.testbed;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Sets up MySQL or MariaDB as a plain process. */
final class LocalDatabase {
    private final Database.Kind kind;
    private final Path home;

    private LocalDatabase(Database.Kind kind) {
        this.kind = kind;
        this.home = switch (kind) {
            case MYSQL -> DebianPackages.unpack("sid", kind.version(), "mysql-server-core");
            case MARIADB -> DebianPackages.unpack("trixie", kind.version(), "mariadb-server-core", "mariadb-server");
            case MARIADB_10 ->
                DebianPackages.unpack("bookworm", kind.version(), "mariadb-server-core", "mariadb-server");
            case MYSQL_8_4, MYSQL_8_0, MYSQL_5_7 -> CondaPackages.mysql(kind.version());
        };
    }

    static Instance create(Database.Kind kind, int port, List<String> flags) {
        return new LocalDatabase(kind).process(port, flags);
    }

    private Instance process(int port, List<String> flags) {
        Path template = emptyData(flags);
        Scratch scratch = new Scratch("database");
        Path data = scratch.folder().resolve("data");
        new Command("cp", "-R", template, data).run();
        Path plugins = home.resolve(Files.exists(home.resolve("lib/plugin")) ? "lib/plugin" : "lib/mysql/plugin");
        return new LocalProcess(
                scratch,
                Map.of(),
                program(),
                commonFlags(data),
                "--plugin-dir=" + plugins,
                "--port=" + port,
                "--bind-address=" + Machine.LOOPBACK,
                "--socket=" + scratch.folder().resolve("socket"),
                "--tmpdir=" + scratch.folder(),
                "--loose-mysqlx=OFF",
                flags);
    }

    /** Copying a data folder is much quicker than initializing one. */
    private Path emptyData(List<String> flags) {
        List<String> fixedAtBirth = flags.stream()
                .filter(flag -> flag.matches("--(lower.case.table.names|innodb.page.size)=\\w+"))
                .toList();
        return Cache.SHARED.folder("data-" + kind + String.join("", fixedAtBirth), data -> {
            if (kind.isMariaDb()) {
                new Command(
                                home.resolve("bin/mariadb-install-db"),
                                commonFlags(data),
                                fixedAtBirth,
                                "--skip-test-db",
                                "--auth-root-authentication-method=normal")
                        .run();
            } else {
                new Command(program(), commonFlags(data), fixedAtBirth, "--initialize-insecure").run();
                // Each copy draws a server UUID of its own.
                Files.deleteIfExists(data.resolve("auto.cnf"));
            }
        });
    }

    private Path program() {
        return home.resolve(kind.isMariaDb() ? "sbin/mariadbd" : "sbin/mysqld");
    }

    private List<String> commonFlags(Path data) {
        return List.of(
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--basedir=" + home,
                "--datadir=" + data,
                "--lc-messages-dir="
                        + home.resolve(Files.exists(home.resolve("share/mariadb")) ? "share/mariadb" : "share/mysql"),
                "--innodb-use-native-aio=0");
    }
}
