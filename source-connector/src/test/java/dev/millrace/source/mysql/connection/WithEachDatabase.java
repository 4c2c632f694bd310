package dev.millrace.source.mysql.connection;

import dev.millrace.testbed.Database;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a class's tests on one server of each kind. Its zone is not UTC, so that a value read in the wrong one shows. */
@ParameterizedClass
@MethodSource("dev.millrace.source.mysql.connection.TestServers#kinds")
public abstract class WithEachDatabase {
    protected static Database database;

    @Parameter
    protected Database.Kind kind;

    @BeforeParameterizedClassInvocation
    protected static void startServer(Database.Kind kind) {
        database = Database.start(kind, "--default-time-zone=+08:00");
    }

    @AfterParameterizedClassInvocation
    protected static void stopServer() {
        database.close();
    }
}
