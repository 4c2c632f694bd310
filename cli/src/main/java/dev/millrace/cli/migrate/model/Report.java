package dev.millrace.cli.migrate.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What an import has to say. Settings are read only through its {@link Options}, so none can go unmentioned. */
public final class Report {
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
    public record Note(Sort sort, Spot spot, String setting, String text) {}

    private final Set<Note> notes = new LinkedHashSet<>();
    private final List<Options> opened = new ArrayList<>();

    /** {@code expansion} is applied to a value when it is taken. */
    public Options open(String name, Spot spot, Map<String, Node> entries, UnaryOperator<Node> expansion) {
        Options options = new Options(this, name, spot, entries, expansion);
        opened.add(options);
        return options;
    }

    public Options open(String name, Spot spot, Map<String, Node> entries) {
        return open(name, spot, entries, UnaryOperator.identity());
    }

    public void add(Sort sort, Spot spot, String setting, String text) {
        notes.add(new Note(sort, spot, setting, text));
    }

    /** With a note for each setting that no rule has taken. */
    public List<Note> finish() {
        opened.forEach(Options::reportTheRest);
        return notes.stream()
                .sorted(Comparator.comparing(Note::sort)
                        .thenComparing(note -> note.spot.file())
                        .thenComparing(note -> note.spot.line()))
                .toList();
    }
}
