package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.emit.UnavailableException;
import java.util.Optional;
import java.util.Set;

/**
 * A server that has to be asked what changed. One thread uses it and its followers. Any of their methods may throw
 * {@link UnavailableException}, and is then called again later, so it must have changed nothing.
 */
public interface PolledServer extends AutoCloseable {
    /** The tables or indices that the settings select now. */
    Set<String> names();

    /** The server's clock, in nanoseconds since 1970. */
    long clockNanos();

    /** Hands over a table's offset before each {@link #follow}, in case it decides whether the table may be read. */
    default void restore(StoredOffset stored) {}

    PageReader follow(String name);

    /** Tells this server from any other. It is "" if the server will not say, and costs no request of its own. */
    String serverIdentity();

    /** What the server says when it is asked for this table by name. A name that is no longer selected has no table. */
    TableAccess accessTo(String name);

    /** A sentence that says how to let the user read this table. */
    String grantRemedy(String name);

    /** Empty unless this failure to open or read a table concerns that table alone. */
    Optional<TableTrouble> troubleIn(String name, RuntimeException failure);

    /** Enough of a feed to address the markers of a table that is gone. */
    TopicSchema remainsOf(String name);

    /** From another thread, after an interrupt: ends a request that is waiting. */
    void abort();

    @Override
    void close();
}
