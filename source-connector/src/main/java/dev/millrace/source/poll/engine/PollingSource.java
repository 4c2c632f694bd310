package dev.millrace.source.poll.engine;

/** A connector's settings, parsed. */
public interface PollingSource {
    PollingSourceKind flavor();

    PollingSettings pull();

    /** The settings that choose what is read, as any text that differs when they do. */
    String selection();

    /** Whether the settings are known to select this name, even if the server has no such table. */
    default boolean selects(String name) {
        return false;
    }

    /** It need not reach the server yet. */
    PolledServer connect();
}
