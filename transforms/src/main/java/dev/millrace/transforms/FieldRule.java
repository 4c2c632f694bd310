package dev.millrace.transforms;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What a transform does to one object, and to the objects inside it. {@link RulePlanner} carries it out. */
final class FieldRule {
    private final Map<String, FieldRule> inner = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Consumer<FieldList>> edits = new ArrayList<>();

    /** The rule of the object, or of each object in the array, at that path. */
    FieldRule at(FieldPath path) {
        FieldRule rule = this;
        for (String name : path.names()) {
            rule = rule.inner.computeIfAbsent(name, unused -> new FieldRule());
        }
        return rule;
    }

    void edit(Consumer<FieldList> edit) {
        edits.add(edit);
    }

    void convert(FieldPath field, FieldConversion.Planner planner) {
        at(field.parent()).edit(layout -> layout.convert(field.name(), planner));
    }

    /** Inner objects come first, so every path names fields as they arrive. */
    void applyTo(FieldList layout) {
        inner.forEach((name, rule) -> layout.convert(name, new RulePlanner(rule).throughArrays()));
        edits.forEach(edit -> edit.accept(layout));
    }
}
