package dev.millrace.cli.migrate.logstash;

import dev.millrace.transforms.EditFields;
import dev.millrace.transforms.Phrase;
import dev.millrace.transforms.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.sink.SinkRecord;

/** The steps of {@link EditFields} for one input, and what is known of its events after them. */
final class Script {
    final Facts facts;

    private final List<Object> steps = new ArrayList<>();

    Script(Facts facts) {
        this.facts = facts;
    }

    static Reference field(String name) {
        if (name.contains("%{")) {
            throw new Unfit("Millrace cannot take a field's name from a row.");
        }
        return Reference.parse(name);
    }

    /** Lets the transform judge these steps, so that the import never writes one that would be refused. */
    static void check(Object... step) {
        try (EditFields<SinkRecord> transform = new EditFields<>()) {
            transform.configure(Map.of("steps", Quotes.steps(List.of(List.of(step)))));
        } catch (ConfigException e) {
            throw new Unfit(String.valueOf(e.getMessage())
                    .replaceFirst("(?s).*? for configuration steps: ", "")
                    .lines()
                    .findFirst()
                    .orElse(""));
        }
    }

    String text() {
        return Quotes.steps(steps);
    }

    /** A step that changes a value in place. */
    void change(String step, String name, String... arguments) {
        Reference field = field(name);
        List<Object> whole = new ArrayList<>(List.of(step, field));
        whole.addAll(List.of(arguments));
        add(whole.toArray());
        facts.put(field, facts.get(field).changed());
    }

    /** One of the steps that give a field a text. */
    void write(String step, String name, String value) {
        Reference field = field(name);
        String text = Joda.inText(value);
        Fact old = facts.get(field);
        Fact given = facts.of(Phrase.parse(text));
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

    /** {@code rename} or {@code copy}. */
    void move(String step, String from, String to) {
        Fact moved = facts.get(field(from));
        if (!moved.isAbsent()) {
            add(step, field(from), field(to));
            if (step.equals("rename")) {
                facts.put(field(from), Fact.ABSENT);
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
        facts.put(field(name), Fact.ABSENT);
    }

    void tag(String tag) {
        String text = Joda.inText(tag);
        add("tag", text);
        Fact old = facts.isUntouched(Reference.TAGS) ? Fact.ABSENT : facts.get(Reference.TAGS);
        facts.put(Reference.TAGS, old.plus(facts.of(Phrase.parse(text))));
    }

    void untag(String tag) {
        String text = Joda.inText(tag);
        add("untag", text);
        facts.put(Reference.TAGS, facts.get(Reference.TAGS).minus(facts.of(Phrase.parse(text))));
    }

    /** A step that ends in two blocks, of which each event takes at most one. */
    void fork(List<Object> head, Consumer<Script> first, Consumer<Script> second) {
        check(head.toArray());
        Script one = new Script(facts.copy());
        Script other = new Script(facts.copy());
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
