package dev.millrace.cli.migrate.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What an import has to say. Settings are read only through its {@link ConfigSection}, so none can go unmentioned. */
public final class ImportReport {
    public enum Sort {
        NOT_CARRIED("Not carried over"),
        DIFFERS("What will differ"),
        NOT_NEEDED("Not needed");

        private final String heading;

        Sort(String heading) {
            this.heading = heading;
        }

        public String heading() {
            return heading;
        }
    }

    /** The text holds no secret. */
    public record Note(Sort sort, FilePosition spot, String setting, String text) {}

    private final Set<Note> notes = new LinkedHashSet<>();
    private final List<ConfigSection> opened = new ArrayList<>();

    /** {@code expansion} is applied to a value when it is taken. */
    public ConfigSection open(
            String name, FilePosition spot, Map<String, ConfigNode> entries, UnaryOperator<ConfigNode> expansion) {
        ConfigSection options = new ConfigSection(this, name, spot, entries, expansion);
        opened.add(options);
        return options;
    }

    public ConfigSection open(String name, FilePosition spot, Map<String, ConfigNode> entries) {
        return open(name, spot, entries, UnaryOperator.identity());
    }

    public void add(Sort sort, FilePosition spot, String setting, String text) {
        notes.add(new Note(sort, spot, setting, text));
    }

    /** With a note for each setting that no rule has taken. */
    public List<Note> finish() {
        opened.forEach(ConfigSection::reportTheRest);
        return notes.stream()
                .sorted(Comparator.comparing(Note::sort)
                        .thenComparing(note -> note.spot.file())
                        .thenComparing(note -> note.spot.line()))
                .toList();
    }
}
