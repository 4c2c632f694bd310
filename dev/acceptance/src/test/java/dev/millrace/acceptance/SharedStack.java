package dev.millrace.acceptance;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Server;
import dev.millrace.testbed.Stack;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** The servers that all tests of this module share. They start on first use and end with the JVM. */
final class SharedStack {
    private static final Path LOGS = Path.of("target", "logs");
    // Runs once and keeps its failure, so that a missing server fails every test quickly.
    private static final FutureTask<Stack> STACK = new FutureTask<>(SharedStack::start);
    private static final FutureTask<Database> QUIET_DATABASE =
            new FutureTask<>(() -> startDatabase(Database.Kind.selected()));
    private static final Map<Database.Kind, Database> OTHER_DATABASES = new EnumMap<>(Database.Kind.class);

    private SharedStack() {}

    /** MySQL and MariaDB, or only the kind that {@code -Dmillrace.database} names. */
    static List<Database.Kind> kinds() {
        return System.getProperty("millrace.database") == null
                ? List.of(Database.Kind.MYSQL, Database.Kind.MARIADB)
                : List.of(Database.Kind.selected());
    }

    /** The servers that the system properties select. */
    static Stack get() {
        STACK.run();
        return attempt("start the servers", STACK::get);
    }

    /** The same servers around a database of this kind. */
    static synchronized Stack get(Database.Kind kind) {
        Stack stack = get();
        return kind == stack.database().kind()
                ? stack
                : stack.with(OTHER_DATABASES.computeIfAbsent(kind, SharedStack::startDatabase));
    }

    /**
     * The same servers around a database on which no test writes in statement format. Such a write starts a pass in every
     * pipeline, which would mend what a test has broken on purpose.
     */
    static Stack withoutStrayPasses() {
        QUIET_DATABASE.run();
        Database database = attempt("start a database", QUIET_DATABASE::get);
        return get().with(database);
    }

    static Database startDatabase(Database.Kind kind) {
        return Database.start(kind, flags());
    }

    private static Stack start() {
        Stack stack = Stack.start(flags());
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> stack.servers()
                        .forEach(server -> saveLog(server, server.getClass().getSimpleName()))));
        return stack;
    }

    /** The zone is neither UTC nor the worker's, so that a value read in the wrong one shows. */
    private static String[] flags() {
        Stream<String> chosen =
                Stream.of(System.getProperty("millrace.flags", "").split("\\s+"));
        return Stream.concat(Stream.of("--default-time-zone=+08:00"), chosen)
                .filter(flag -> !flag.isEmpty())
                .toArray(String[]::new);
    }

    static void saveLog(Server server, String title) {
        String name = title + ".log";
        attempt(
                "save " + name,
                () -> Files.writeString(Files.createDirectories(LOGS).resolve(name), server.log()));
    }
}
