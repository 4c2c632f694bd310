package dev.millrace.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReplicaIT {
    @ParameterizedTest
    @EnumSource
    void followsUntilPromotedAndIsFollowedInTurn(Replica.Tracking tracking) {
        try (Database primary = Database.start(
                        Database.Kind.selected(), "--loose-gtid-mode=ON", "--loose-enforce-gtid-consistency=ON");
                Replica replica = Replica.of(primary, tracking)) {
            primary.run(
                    "CREATE DATABASE shop; CREATE TABLE shop.t (id INT PRIMARY KEY); INSERT INTO shop.t VALUES (1)");
            replica.catchUp();

            Database promoted = replica.promote();
            primary.run("INSERT INTO shop.t VALUES (2)");
            promoted.run("INSERT INTO shop.t VALUES (3)");

            assertThat(promoted.value("SELECT GROUP_CONCAT(id ORDER BY id) FROM shop.t"))
                    .isEqualTo("1,3");

            promoted.purgeBinlog();
            try (Replica next = Replica.beside(promoted)) {
                next.copyAndFollow(tracking);
                promoted.run("INSERT INTO shop.t VALUES (4)");
                next.catchUp();
                assertThat(next.database().value("SELECT GROUP_CONCAT(id ORDER BY id) FROM shop.t"))
                        .isEqualTo("1,3,4");
            }
        }
    }
}
