package dev.millrace.source.mysql.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;

/** Assertions on endpoints that cannot log in. */
final class Refusals {
    private Refusals() {}

    /** Both connections fail in a way that stops a task, and validation blames this setting. */
    static void assertRefused(MySqlEndpoint endpoint, String setting, String remedy) {
        assertFails(endpoint, false, setting, remedy);
    }

    /** The same, in a way that is retried. */
    static void assertOutage(MySqlEndpoint endpoint, String setting, String remedy) {
        assertFails(endpoint, true, setting, remedy);
    }

    private static void assertFails(MySqlEndpoint endpoint, boolean retried, String setting, String remedy) {
        assertThatThrownBy(endpoint::connect).matches(e -> MySqlErrors.isTransient(e) == retried);
        assertThatThrownBy(() -> endpoint.openChannel(TestServers.PATIENCE))
                .matches(e -> MySqlErrors.isTransient(e) == retried);
        List<ServerProblem> problems = ServerChecks.problems(endpoint);
        assertThat(problems).singleElement().satisfies(problem -> {
            assertThat(problem.message()).contains(remedy);
            assertThat(problem.setting()).as(problem.message()).isEqualTo(setting);
        });
        assertThat(ServerChecks.reachable(problems)).isFalse();
    }
}
