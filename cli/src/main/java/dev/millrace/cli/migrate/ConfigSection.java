package dev.millrace.cli.migrate;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.migrate.ImportReport.Sort;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/**
 * The settings of one Logstash plugin or one section of a river.toml. The section remembers which settings have been
 * taken, so that the report can name the others. Each {@code note} method makes its note on those of the given settings
 * that are present, or on the section itself if it is given none.
 */
final class ConfigSection {
    private record StandardNote(Sort sort, List<String> settings, String text) {}

    private static final Map<String, List<StandardNote>> STANDARD_NOTES = new ObjectMapper()
            .convertValue(
                    new Yaml().<Object>load(ConfigSection.class.getResourceAsStream("standard-notes.yml")),
                    new TypeReference<>() {});

    private final ImportReport report;
    private final String name;
    private final ConfigNode.Table settings;
    private final UnaryOperator<ConfigNode> variables;
    private final Set<String> taken = new HashSet<>();
    private boolean wasRead;

    ConfigSection(ImportReport report, String name, ConfigNode.Table settings, UnaryOperator<ConfigNode> variables) {
        this.report = report;
        this.name = name;
        this.settings = settings;
        this.variables = variables;
    }

    String name() {
        return name;
    }

    FilePosition position() {
        return settings.position();
    }

    CommandException failure(String problem) {
        return settings.failure(problem);
    }

    /** Whether the import has taken a setting from this section, or has dismissed it. */
    boolean wasRead() {
        return wasRead;
    }

    boolean has(String key) {
        return settings.entries().containsKey(key);
    }

    /** Returns the value as it is written, with its variables not filled in. */
    Optional<ConfigNode> takeRaw(String key) {
        wasRead = true;
        taken.add(key);
        return Optional.ofNullable(settings.entries().get(key));
    }

    Optional<ConfigNode> take(String key) {
        return takeRaw(key).map(variables);
    }

    ConfigNode require(String key) {
        return take(key).orElseThrow(() -> failure((name.isEmpty() ? "The file" : name) + " needs " + key + "."));
    }

    /** Takes all these synonyms, and returns the first that is set and not empty. */
    Optional<String> text(String... keys) {
        List<ConfigNode> given =
                Stream.of(keys).flatMap(key -> take(key).stream()).toList();
        return given.stream()
                .map(ConfigNode::text)
                .filter(text -> !text.isEmpty())
                .findFirst();
    }

    boolean flag(String key, boolean otherwise) {
        return take(key).map(ConfigNode::flag).orElse(otherwise);
    }

    List<ConfigNode> list(String key) {
        return take(key).map(ConfigNode::list).orElse(List.of());
    }

    List<String> texts(String key) {
        return list(key).stream().map(ConfigNode::text).toList();
    }

    Map<String, ConfigNode> table(String key) {
        return take(key).map(ConfigNode::table).orElse(Map.of());
    }

    void noteDiffers(String text, String... keys) {
        note(Sort.DIFFERS, text, List.of(keys));
    }

    void noteNotNeeded(String text, String... keys) {
        note(Sort.NOT_NEEDED, text, List.of(keys));
    }

    void noteNotCarried(String text, String... keys) {
        note(Sort.NOT_CARRIED, text, List.of(keys));
    }

    /** Makes the notes that standard-notes.yml lists under this group. */
    void addStandardNotes(String group) {
        Objects.requireNonNull(STANDARD_NOTES.get(group)).forEach(note -> note(note.sort, note.text, note.settings));
    }

    void dismissAsNotCarried(String why) {
        dismiss(Sort.NOT_CARRIED, why);
    }

    void dismissAsNotNeeded(String why) {
        dismiss(Sort.NOT_NEEDED, why);
    }

    /** Makes one note in place of a note on each setting. */
    private void dismiss(Sort sort, String why) {
        wasRead = true;
        taken.addAll(settings.entries().keySet());
        note(sort, why, List.of());
    }

    /** Runs a translation of the whole section, and dismisses the section if Millrace cannot do what it does. */
    void translate(Runnable translation) {
        try {
            translation.run();
        } catch (IllegalArgumentException e) {
            dismiss(Sort.NOT_CARRIED, String.valueOf(e.getMessage()));
        }
    }

    /** Runs a translation of one setting, and reports that setting if Millrace cannot follow it. */
    void translate(String key, Runnable translation) {
        try {
            translation.run();
        } catch (IllegalArgumentException e) {
            noteNotCarried(String.valueOf(e.getMessage()), key);
        }
    }

    void noteUntakenSettings() {
        for (String key : settings.entries().keySet()) {
            if (!taken.contains(key)) {
                noteNotCarried("Millrace has no such setting.", key);
            }
        }
    }

    private void note(Sort sort, String text, List<String> keys) {
        if (keys.isEmpty()) {
            report.add(sort, position(), name, text);
        }
        for (String key : keys) {
            takeRaw(key).ifPresent(value -> report.add(sort, value.position(), (name + " " + key).strip(), text));
        }
    }
}
