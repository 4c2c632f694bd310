package dev.millrace.emit;

/** A table or an index, as far as {@link Sweeps} knows it. Both figures belong in the offset. */
public abstract class Sweepable {
    long sweepBelow;
    int partitions;

    protected Sweepable(long sweepBelow, int partitions) {
        this.sweepBelow = sweepBelow;
        this.partitions = partitions;
    }

    /** Whether its feed is known yet. */
    public abstract boolean isAddressable();

    public abstract Feed feed();

    /** The bound of a sweep whose markers Kafka has yet to acknowledge, or 0. */
    public final long sweepBelow() {
        return sweepBelow;
    }

    /** One more than the highest Kafka partition that its records have gone to. */
    public final int partitions() {
        return partitions;
    }
}
