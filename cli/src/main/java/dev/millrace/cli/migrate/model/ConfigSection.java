package dev.millrace.cli.migrate.model;

import dev.millrace.cli.migrate.model.ImportReport.Sort;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The settings of one plugin or section. It remembers which of them a rule has taken. */
public final class ConfigSection {
    private final ImportReport report;
    private final String name;
    private final FilePosition spot;
    private final Map<String, ConfigNode> entries;
    private final UnaryOperator<ConfigNode> expansion;
    private final Set<String> taken = new HashSet<>();

    ConfigSection(
            ImportReport report,
            String name,
            FilePosition spot,
            Map<String, ConfigNode> entries,
            UnaryOperator<ConfigNode> expansion) {
        this.report = report;
        this.name = name;
        this.spot = spot;
        this.entries = entries;
        this.expansion = expansion;
    }

    public String name() {
        return name;
    }

    public FilePosition spot() {
        return spot;
    }

    /** Whether any rule has looked at it. */
    public boolean wasRead() {
        return !taken.isEmpty();
    }

    public boolean has(String key) {
        return entries.containsKey(key);
    }

    /** As it is written, with any variables in it. */
    public Optional<ConfigNode> takeRaw(String key) {
        taken.add(key);
        return Optional.ofNullable(entries.get(key));
    }

    public Optional<ConfigNode> take(String key) {
        return takeRaw(key).map(expansion);
    }

    public ConfigNode require(String key) {
        return take(key).orElseThrow(() -> spot.failure((name.isEmpty() ? "The file" : name) + " needs " + key + "."));
    }

    /** The first of these synonyms that is set and not empty. */
    public Optional<String> text(String... keys) {
        List<String> given = Arrays.stream(keys)
                .flatMap(key -> take(key).stream())
                .map(ConfigNode::text)
                .toList();
        return given.stream().filter(text -> !text.isEmpty()).findFirst();
    }

    public boolean flag(String key, boolean otherwise) {
        return take(key).map(ConfigNode::flag).orElse(otherwise);
    }

    public List<String> texts(String key) {
        return take(key).map(ConfigNode::texts).orElse(List.of());
    }

    public Map<String, ConfigNode> table(String key) {
        return take(key).map(ConfigNode::table).orElse(Map.of());
    }

    /** Says the same of each of these settings that is there. */
    public void note(Sort sort, String text, String... keys) {
        for (String key : keys) {
            takeRaw(key).ifPresent(value -> report.add(sort, value.spot(), (name + " " + key).strip(), text));
        }
    }

    public void noteOnWhole(Sort sort, String text) {
        report.add(sort, spot, name, text);
    }

    /** One note stands for all its settings. */
    public void dismiss(Sort sort, String why) {
        taken.add("");
        taken.addAll(entries.keySet());
        noteOnWhole(sort, why);
    }

    void reportTheRest() {
        note(
                Sort.NOT_CARRIED,
                "Millrace has no such setting.",
                entries.keySet().stream().filter(key -> !taken.contains(key)).toArray(String[]::new));
    }
}
