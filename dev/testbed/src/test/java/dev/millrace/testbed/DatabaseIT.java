package dev.millrace.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class DatabaseIT {
    @Test
    void keepsItsDataThroughAKillAndLetsTheUserOnlyRead() throws SQLException {
        try (Database database = Database.start(Database.Kind.selected())) {
            assertThat(database.value("SELECT VERSION()"))
                    .startsWith(database.kind().version());
            database.run(
                    "CREATE DATABASE shop CHARSET utf8mb4; USE shop; CREATE TABLE t (v TEXT); INSERT INTO t VALUES ('上海;')");

            database.kill();
            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
            database.restart();

            assertThat(database.value("SELECT v FROM shop.t")).isEqualTo("上海;");
            String url = database.jdbcUrl() + "shop?allowPublicKeyRetrieval=true";
            try (Connection user = DriverManager.getConnection(url, Database.USER, Database.PASSWORD)) {
                assertThat(user.createStatement()
                                .executeQuery("SELECT v FROM t")
                                .next())
                        .isTrue();
                assertThatThrownBy(() -> user.createStatement().execute("DELETE FROM t"))
                        .hasMessageContaining("denied");
            }
        }
    }

    @Test
    void saysWhyItDidNotStart() {
        assertThatThrownBy(() -> Database.start(Database.Kind.selected(), "--no-such-flag"))
                .hasMessageContainingAll("did not start", "no-such-flag");
    }
}
