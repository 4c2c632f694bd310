package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.testbed.Database;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a class's tests on one server of each kind, each in an empty database. */
@ParameterizedClass
@MethodSource("dev.millrace.source.mysql.connection.TestServers#kinds")
abstract class OnEachServer {
    static Rig rig;

    @Parameter
    Database.Kind kind;

    @BeforeParameterizedClassInvocation
    static void start(Database.Kind kind) throws SQLException {
        rig = new Rig(kind);
    }

    @AfterParameterizedClassInvocation
    static void stop() throws SQLException {
        rig.close();
    }

    @AfterEach
    void empty() throws SQLException {
        Jdbc.run(rig.connection, "COMMIT");
        rig.run("DROP DATABASE %1$s; CREATE DATABASE %1$s".formatted(Rig.DB));
    }
}
