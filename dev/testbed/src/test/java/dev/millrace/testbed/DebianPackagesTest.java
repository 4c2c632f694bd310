package dev.millrace.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class DebianPackagesTest {
    private static final String LISTING = """
            server |   10.1.0-1 | http://deb.debian.org/debian sid/main arm64 Packages
            server | 1:9.7.12-3+b1 | http://deb.debian.org/debian sid/main arm64 Packages
            server |    9.7.4-2 | http://deb.debian.org/debian sid/main arm64 Packages
            """;

    @Test
    void takesTheNewestBuildOfThePinnedSeries() {
        assertThat(DebianPackages.buildOf("server", "9.7", LISTING)).isEqualTo("1:9.7.12-3+b1");
    }

    @Test
    void saysWhatToDoWhenTheSeriesIsGone() {
        assertThatThrownBy(() -> DebianPackages.buildOf("server", "9.6", LISTING))
                .hasMessageContainingAll("server 9.6", "10.1.0-1", "Database.Kind", "MILLRACE_DEBIAN_MIRROR");
        assertThatThrownBy(() -> DebianPackages.buildOf("server", "9.7", "")).hasMessageContaining("no version");
    }
}
