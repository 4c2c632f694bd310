package dev.millrace.cli.migrate;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The notes of one import. Settings are read only through the sections that it opens, so none can go unmentioned. */
final class ImportReport {
    enum Sort {
        NOT_CARRIED("Not carried over"),
        DIFFERS("What will differ"),
        NOT_NEEDED("Not needed");

        final String heading;

        Sort(String heading) {
            this.heading = heading;
        }

        @JsonValue
        String jsonName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One line of the report, whose text must hold no secret. */
    record Note(Sort sort, String file, int line, String setting, String text) {}

    private final Set<Note> notes = new LinkedHashSet<>();
    private final List<ConfigSection> sections = new ArrayList<>();

    /** Opens a section, in whose values {@code variables} fills in the variables when they are taken. */
    ConfigSection open(String name, ConfigNode.Table settings, UnaryOperator<ConfigNode> variables) {
        ConfigSection section = new ConfigSection(this, name, settings, variables);
        sections.add(section);
        return section;
    }

    void add(Sort sort, FilePosition position, String setting, String text) {
        notes.add(new Note(sort, position.file(), position.line(), setting, text));
    }

    /** Returns the notes in order, with one more for each setting that was never taken. */
    List<Note> finish() {
        sections.forEach(ConfigSection::noteUntakenSettings);
        return notes.stream()
                .sorted(Comparator.comparing(Note::sort)
                        .thenComparing(Note::file)
                        .thenComparing(Note::line))
                .toList();
    }
}
