package dev.millrace.acceptance;

import dev.millrace.testbed.Broker;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.MavenArtifacts;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Worker;
import java.nio.file.Path;
import java.util.Map;

/** A worker as a user sets it up: the zip unpacked outside the checkout, beside Debezium's plugin. */
final class Installation {
    static final String DEBEZIUM = "io.debezium.connector.mysql.MySqlConnector";

    private Installation() {}

    static Worker start(Broker broker, Path folder) {
        Path debezium = MavenArtifacts.jars("debezium-3.7.1", "io.debezium:debezium-connector-mysql:3.7.1.Final:jar");
        String both = Project.unpackPlugin(folder) + "," + debezium.getParent();
        return Worker.start(broker, folder, Jvm.LIGHT, Map.of("plugin.path", both));
    }
}
