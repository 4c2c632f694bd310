package dev.millrace.transforms;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What a transform does to one object, and to the objects inside it. {@link Walker} carries it out. */
final class Rule {
    private final Map<String, Rule> inner = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Consumer<Layout>> edits = new ArrayList<>();

    /** The rule of the object, or of each object in the array, at that path. */
    Rule at(FieldPath path) {
        Rule rule = this;
        for (String name : path.names()) {
            rule = rule.inner.computeIfAbsent(name, unused -> new Rule());
        }
        return rule;
    }

    void edit(Consumer<Layout> edit) {
        edits.add(edit);
    }

    void convert(FieldPath field, Conversion.Planner planner) {
        at(field.parent()).edit(layout -> layout.convert(field.name(), planner));
    }

    /** Inner objects come first, so every path names fields as they arrive. */
    void applyTo(Layout layout) {
        inner.forEach((name, rule) -> layout.convert(name, new Walker(rule).throughArrays()));
        edits.forEach(edit -> edit.accept(layout));
    }
}
