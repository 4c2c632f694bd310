package dev.millrace.chaos;

import java.util.Locale;
import java.util.function.Consumer;

/** Each fault strikes one part of the cluster, lasts a while, and is mended. */
enum Fault {
    KILL_WORKER(Part.WORKERS, Strike::killWorker),
    FREEZE_WORKER(Part.WORKERS, Strike::freezeWorker),
    REBALANCE(Part.WORKERS, Strike::rebalance),
    RESTART_BROKER(Part.BROKER, Strike::restartBroker),
    ADD_PARTITIONS(Part.BROKER, Strike::addPartitions),
    RESTART_SEARCH(Part.SEARCH, Strike::restartSearch),
    CUT_SEARCH(Part.SEARCH, strike -> strike.cut(strike.cluster().searchAddress())),
    STALL_SEARCH(Part.SEARCH, strike -> strike.stall(strike.cluster().searchAddress())),
    SECOND_WRITER(Part.SEARCH, Strike::writeBesideTheSink),
    RESTART_DATABASE(Part.DATABASE, Strike::restartDatabase),
    CUT_DATABASE(Part.DATABASE, strike -> strike.cut(strike.databases().address())),
    STALL_DATABASE(Part.DATABASE, strike -> strike.stall(strike.databases().address())),
    PURGE_BINLOG(Part.DATABASE, Strike::purgeBinlog),
    PROMOTE_REPLICA(Part.DATABASE, Strike::promoteReplica),
    SWITCH_OVER(Part.DATABASE, Strike::switchOver),
    REVOKE_GRANT(Part.DATABASE, strike -> new RevokedGrant(strike).run()),
    EMPTY_SERVER(Part.DATABASE, strike -> new EmptyServer(strike).run()),
    JUMP_CLOCK(Part.DATABASE, strike -> new ClockJump(strike).run()),
    SKIPPING_PASSES(Part.TABLES, Strike::causeSkippingPasses),
    REJECT_ROWS(Part.TABLES, strike -> new RejectedRows(strike).run()),
    CHANGE_TYPE(Part.TABLES, Strike::changeType),
    CHANGE_MAPPING(Part.CONNECTORS, Strike::changeMapping),
    TWIN_CONNECTOR(Part.CONNECTORS, Strike::runTwin);

    /** Faults of different parts may strike at once. */
    enum Part {
        WORKERS,
        BROKER,
        SEARCH,
        DATABASE,
        TABLES,
        CONNECTORS
    }

    final Part part;

    @SuppressWarnings("ImmutableEnumChecker") // The actions hold no state.
    final Consumer<Strike> action;

    Fault(Part part, Consumer<Strike> action) {
        this.part = part;
        this.action = action;
    }

    /** Whether it strikes the table that {@code --few-tables} leaves out. */
    boolean needsParcels() {
        return this == REJECT_ROWS || this == CHANGE_TYPE || this == CHANGE_MAPPING;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
