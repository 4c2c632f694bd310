package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Replica;
import dev.millrace.testbed.Replica.Tracking;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** A primary and its replica, behind the one address that the source knows. One fault at a time drives it. */
final class Databases {
    private final Servers servers;
    private final Timeline timeline;
    private final Tracking tracking;
    private final Proxy address;
    private volatile Database primary;
    private Replica replica;
    private Optional<Database> formerPrimary = Optional.empty();

    Databases(Setup setup, Servers servers, Timeline timeline) {
        this.servers = servers;
        this.timeline = timeline;
        Random random = setup.random("servers");
        List<String> flags = new ArrayList<>();
        boolean maria = setup.database().isMariaDb();
        tracking = maria || random.nextInt(4) > 0 ? Tracking.GTID : Tracking.POSITION;
        if (!maria) {
            flags.add("--enforce-gtid-consistency=ON");
            flags.add("--gtid-mode=" + (tracking == Tracking.GTID ? "ON" : "OFF"));
            // With these, cascades are kept out of the binlog as they were before MySQL 9.6.
            flags.add("--loose-innodb-native-foreign-keys=" + (random.nextBoolean() ? "ON" : "OFF"));
        }
        timeline.note("starting " + setup.database() + " with " + flags);
        primary = servers.add("database", Database.start(setup.database(), flags.toArray(String[]::new)));
        replica = Replica.of(primary, tracking);
        servers.add("database", replica.database());
        address = Proxy.to(primary.port());
    }

    Database primary() {
        return primary;
    }

    Proxy address() {
        return address;
    }

    /** Only what the replica has fetched is purged, as a careful operator would have it. */
    void purgeBinlog() {
        awaitReplica();
        primary.purgeBinlog();
    }

    /** A replica that random SQL has broken is one that lags: the index must follow it all the same. */
    void awaitReplica() {
        Time.refusal(replica::catchUp).ifPresent(reason -> timeline.note("  the replica has stopped following"));
    }

    /** From here on, the replica lacks what the primary commits. */
    Database detachReplica() {
        return replica.promote();
    }

    /** Ends the primary for good, and moves the address. */
    void failOver(Database promoted) {
        primary.kill();
        retire(primary);
        primary = promoted;
        address.redirect(promoted.port());
    }

    /**
     * Moves the address, and leaves the old primary up with all its connections. It stays until the indices have been
     * compared, since its end would make even a source move that had noticed nothing.
     */
    void switchOver(Database promoted) {
        retireFormerPrimary();
        formerPrimary = Optional.of(primary);
        primary = promoted;
        address.rename(promoted.port());
    }

    void retireFormerPrimary() {
        formerPrimary.ifPresent(this::retire);
        formerPrimary = Optional.empty();
    }

    /** A server like the primary, which has no tables and follows nobody. */
    Database startEmpty() {
        return servers.add("database", Replica.beside(primary).database());
    }

    void retire(Database database) {
        servers.retire(database);
    }

    void addReplica(Workload workload) {
        replica = Replica.beside(primary);
        servers.add("database", replica.database());
        workload.pausedFor(() -> replica.copyAndFollow(tracking));
    }
}
