package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.SourceTerms;

/** What the polling engine needs from one kind of source, made from a connector's settings. */
public interface PollingSource {
    /**
     * The names by which a kind of source is known.
     *
     * @param beanType the type in the name of its MBean
     * @param noun "table" or "index", as its source partitions have it
     */
    record Kind(SourceTerms terms, String beanType, String noun) {}

    Kind kind();

    PollingSettings polling();

    /** The settings that choose what is read, as any text that differs when they do. */
    String selection();

    /** Whether the settings are known to select this name, even if the server has no such table. */
    default boolean selects(String name) {
        return false;
    }

    /** Makes a client, which need not reach the server yet. */
    PolledServer connect();
}
