package dev.millrace.transforms;

import dev.millrace.transforms.value.FieldConversion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What a transform does to one object, and to the objects inside it. {@link RulePlanner} carries it out. */
final class FieldRule {
    private final Map<String, FieldRule> inner = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Consumer<FieldList>> edits = new ArrayList<>();
    private final OnInvalid onInvalid;

    FieldRule(OnInvalid onInvalid) {
        this.onInvalid = onInvalid;
    }

    /** Returns a planner that treats the field's invalid values as the settings say. */
    FieldConversion.Planner guard(FieldPath field, FieldConversion.Planner planner) {
        return planner.onInvalid(problem -> onInvalid.handle(field, problem));
    }

    /** Returns the rule of the object, or of each object in the array, at that path. */
    FieldRule at(FieldPath path) {
        FieldRule rule = this;
        for (String name : path.names()) {
            rule = rule.inner.computeIfAbsent(name, unused -> new FieldRule(onInvalid));
        }
        return rule;
    }

    void edit(Consumer<FieldList> edit) {
        edits.add(edit);
    }

    void convert(FieldPath field, FieldConversion.Planner planner) {
        at(field.parent()).edit(fields -> fields.convert(field.name(), planner));
    }

    /** Inner objects come first, so every path names fields as they arrive. */
    void applyTo(FieldList fields) {
        inner.forEach((name, rule) -> fields.convert(name, new RulePlanner(rule).throughArrays()));
        edits.forEach(edit -> edit.accept(fields));
    }
}
