package dev.millrace.pull;

import dev.millrace.emit.Feed;
import java.util.Set;

/**
 * A server that has to be asked what changed. One thread uses it and its followers. Any of their methods may throw
 * {@link UnavailableException}, and is then called again later, so it must have changed nothing.
 */
public interface Upstream extends AutoCloseable {
    /** The tables or indices that the settings select now. */
    Set<String> names();

    /** The server's clock, in nanoseconds since 1970. */
    long clockNanos();

    /** Hands over a table's offset before each {@link #follow}, in case it decides whether the table may be read. */
    default void restore(Offset stored) {}

    Follower follow(String name);

    /** The feed of one that is no longer listed. It throws if that is only hidden from us. */
    Feed remainsOf(String name);

    /** From another thread, after an interrupt: ends a request that is waiting. */
    void abort();

    @Override
    void close();
}
