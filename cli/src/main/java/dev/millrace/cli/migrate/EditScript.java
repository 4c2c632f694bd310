package dev.millrace.cli.migrate;

import dev.millrace.transforms.EditFields;
import dev.millrace.transforms.compat.FieldReference;
import dev.millrace.transforms.compat.LogstashTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.sink.SinkRecord;

/** Collects the steps of {@link EditFields} for one input, and tracks what is known of its events after them. */
final class EditScript {
    final EventFacts facts;

    private final List<Object> steps = new ArrayList<>();

    EditScript(EventFacts facts) {
        this.facts = facts;
    }

    static FieldReference field(String name) {
        if (name.contains("%{")) {
            throw new NotImportableException("Millrace cannot take a field's name from a row.");
        }
        return FieldReference.parse(name);
    }

    /** Has the transform check a step, so that the import never writes one that would be refused. */
    static void check(Object... step) {
        try (EditFields<SinkRecord> transform = new EditFields<>()) {
            transform.configure(Map.of("steps", QuotedText.steps(List.of(List.of(step)))));
        } catch (ConfigException e) {
            String problem = String.valueOf(e.getMessage()).replaceFirst("(?s).*? for configuration steps: ", "");
            throw new NotImportableException(problem.lines().findFirst().orElse(""));
        }
    }

    String text() {
        return QuotedText.steps(steps);
    }

    /** Adds a step that changes a value in place. */
    void change(String step, String name, String... arguments) {
        FieldReference field = field(name);
        List<Object> whole = new ArrayList<>(List.of(step, field));
        whole.addAll(List.of(arguments));
        add(whole.toArray());
        facts.put(field, facts.get(field).changed());
    }

    /** Adds one of the steps that give a field a text: set, default, add, update or coerce. */
    void write(String step, String name, String value) {
        FieldReference field = field(name);
        String text = JodaPatterns.inText(value);
        FieldFact old = facts.get(field);
        FieldFact given = facts.of(LogstashTemplate.parse(text));
        add(step, field, text);
        switch (step) {
            case "set", "default" -> facts.put(field, given);
            // A field that no step has set is taken to be new, and not a column.
            case "add" -> facts.put(field, old.isAbsent() || facts.isUntouched(field) ? given : old.plus(given));
            case "update" ->
                facts.put(field, old.isAbsent() ? old : old.constant() == null ? old.mixedWith(given) : given);
            default -> facts.put(field, old.constant() == null ? old.mixedWith(given) : old);
        }
    }

    /** Adds a {@code rename} or a {@code copy} step. */
    void move(String step, String from, String to) {
        FieldFact moved = facts.get(field(from));
        if (!moved.isAbsent()) {
            add(step, field(from), field(to));
            if (step.equals("rename")) {
                facts.put(field(from), FieldFact.ABSENT);
            }
            facts.put(field(to), moved);
        }
    }

    void merge(String into, String from) {
        add("merge", field(into), field(from));
        facts.putPerhaps(field(into), facts.get(field(from)));
    }

    void remove(String name) {
        add("remove", field(name));
        facts.put(field(name), FieldFact.ABSENT);
    }

    void tag(String tag) {
        String text = JodaPatterns.inText(tag);
        add("tag", text);
        FieldFact old = facts.isUntouched(FieldReference.TAGS) ? FieldFact.ABSENT : facts.get(FieldReference.TAGS);
        facts.put(FieldReference.TAGS, old.plus(facts.of(LogstashTemplate.parse(text))));
    }

    void untag(String tag) {
        String text = JodaPatterns.inText(tag);
        add("untag", text);
        facts.put(FieldReference.TAGS, facts.get(FieldReference.TAGS).minus(facts.of(LogstashTemplate.parse(text))));
    }

    /** Adds a step that ends in two blocks, of which each event takes at most one. */
    void fork(List<Object> head, Consumer<EditScript> first, Consumer<EditScript> second) {
        check(head.toArray());
        EditScript one = new EditScript(facts.copy());
        EditScript other = new EditScript(facts.copy());
        first.accept(one);
        second.accept(other);
        List<Object> step = new ArrayList<>(head);
        step.add(one.steps);
        if (!other.steps.isEmpty()) {
            step.add(other.steps);
        }
        steps.add(step);
        facts.join(one.facts, other.facts);
    }

    void add(Object... step) {
        check(step);
        steps.add(List.of(step));
    }
}
