package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.SettingParsers;
import dev.millrace.source.api.SourceReader;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A connector's name and settings.
 *
 * @param settings as written, so with placeholders for secrets; {@code name} is among them
 * @param initialOffsets where the connector starts if it has no offsets yet
 * @param distrust why settings that were fetched from Connect may not use this machine's secrets, with the remedy
 */
public record ConnectorSpec(
        String name,
        Map<String, String> settings,
        List<ConnectClient.Offset> initialOffsets,
        Optional<String> distrust) {
    public static final String CLASS = "connector.class";
    public static final String TOLERANCE = "errors.tolerance";

    public ConnectorSpec {
        Map<String, String> named = new LinkedHashMap<>(settings);
        named.put("name", name);
        settings = Collections.unmodifiableMap(named);
    }

    /** Takes the user's own settings, which are trusted. */
    public ConnectorSpec(String name, Map<String, String> settings) {
        this(name, settings, List.of(), Optional.empty());
    }

    public ConnectorKind kind() {
        return ConnectorKind.of(className());
    }

    /** The connector's class as it is written, since Connect's REST API takes no placeholder for it. */
    String className() {
        return settings.getOrDefault(CLASS, "").strip();
    }

    /** The settings as a task gets them. They hold secrets, so they are neither printed nor sent to Connect. */
    public Map<String, String> resolved() {
        Map<String, String> resolved = new LinkedHashMap<>(settings);
        resolved.replaceAll((setting, value) ->
                distrust.isPresent() && TrustedFiles.isWorkersOwn(setting) ? value : resolve(setting));
        return resolved;
    }

    /** Returns one setting, resolved and stripped, or "" if it is not set. */
    public String text(String setting) {
        return resolve(setting).strip();
    }

    /** The items of a setting that separates them by commas. */
    public List<String> list(String setting) {
        return SettingParsers.items(text(setting));
    }

    /** Whether Connect passes over the records that fail. */
    public boolean toleratesErrors() {
        return ErrorTolerance.of(Map.of(TOLERANCE, text(TOLERANCE)), 0).isTolerant();
    }

    public boolean polls() {
        return kind() == ConnectorKind.POLLING_SOURCE;
    }

    /** Connects to the database of a MySQL source. */
    public SourceReader openReader() {
        return polls() ? SourceReader.ofPolling(resolved()) : SourceReader.ofBinlog(resolved());
    }

    public ConnectorSpec with(Map<String, String> changes) {
        Map<String, String> changed = new LinkedHashMap<>(settings);
        changed.putAll(changes);
        return withOnly(changed);
    }

    ConnectorSpec withOnly(Map<String, String> others) {
        return new ConnectorSpec(name, others, initialOffsets, distrust);
    }

    /** Throws unless the settings are trusted. {@code need} says what they ask of this machine. */
    public void requireTrust(String need) {
        if (distrust.isPresent()) {
            throw new CommandException(
                    name + ": " + need + ", and others may have edited this connector. " + distrust.get());
        }
    }

    private String resolve(String setting) {
        String value = settings.getOrDefault(setting, "");
        if (TrustedFiles.usesLocalSecret(setting, settings)) {
            requireTrust(setting + " would use a secret of this machine");
        }
        return SecretPlaceholders.resolve(name + ": " + setting, value);
    }

    /** Leaves out the settings, which may hold secrets. */
    @Override
    public String toString() {
        return name;
    }
}
