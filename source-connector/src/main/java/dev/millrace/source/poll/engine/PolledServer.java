package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.emit.UnavailableException;
import java.util.Optional;
import java.util.Set;

/**
 * A server that is polled for changes. One thread uses it and its readers. Any of their methods may throw {@link
 * UnavailableException}, and is then called again later, so it must have changed nothing.
 */
public interface PolledServer extends AutoCloseable {
    /** The identity of a server that will not say who it is. Two such servers may well be different ones. */
    String UNIDENTIFIED = "unidentified";

    /** The tables or indices that the settings select now. */
    Set<String> names();

    /** The server's clock, in nanoseconds since 1970. */
    long clockNanos();

    /** The stored offset may decide whether the table can be read, as when a hidden column has been renamed. */
    PageReader open(String name, StoredOffset stored);

    /** A text that tells this server from any other, or {@link #UNIDENTIFIED}. It costs no request. */
    String serverIdentity();

    /** What the server says when it is asked for this table by name. A name that is no longer selected has no table. */
    TableAccess accessTo(String name);

    /** A sentence that says how to let the user read this table. */
    String grantRemedy(String name);

    /**
     * Describes a failure to open or read a table. The result is empty unless the failure concerns that table alone.
     */
    Optional<TableTrouble> troubleIn(String name, RuntimeException failure);

    /** A topic schema that is enough for the markers of a table that is gone. */
    TopicSchema topicSchemaOf(String name);

    /** Ends a waiting request that an interrupt does not end. Another thread calls this. */
    default void abort() {}

    @Override
    void close();
}
