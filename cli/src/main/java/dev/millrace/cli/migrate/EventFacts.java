package dev.millrace.cli.migrate;

import dev.millrace.cli.console.CommandException;
import dev.millrace.transforms.compat.FieldReference;
import dev.millrace.transforms.compat.LogstashTemplate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What is known of one input's events at a point in the pipeline. It decides the branches that are the same for all
 * rows, and traces an id back to its columns.
 */
final class EventFacts {
    static final FieldReference METADATA = FieldReference.parse("@metadata");

    private static final int MAX_FIELDS = 2_000;

    private final List<String> columnsAt;
    private final Map<FieldReference, FieldFact> known = new HashMap<>(Map.of(METADATA, FieldFact.ABSENT));

    /** Starts with an event that has only columns. {@code columnsAt} is the path of the object that holds them. */
    EventFacts(List<String> columnsAt) {
        this.columnsAt = columnsAt;
    }

    EventFacts copy() {
        EventFacts copy = new EventFacts(columnsAt);
        copy.known.putAll(known);
        return copy;
    }

    FieldFact get(FieldReference field) {
        for (int length = field.names().size(); length > 0; length--) {
            FieldFact fact = known.get(new FieldReference(field.names().subList(0, length)));
            if (fact != null) {
                if (fact.isAbsent()) {
                    return hasMembers(field) ? FieldFact.UNKNOWN : fact;
                }
                return length == field.names().size() ? fact : fact.changed();
            }
        }
        return field.parents().equals(columnsAt) ? FieldFact.ofColumn(field.name()) : FieldFact.UNKNOWN;
    }

    private boolean hasMembers(FieldReference field) {
        return known.entrySet().stream()
                .anyMatch(other ->
                        other.getKey().isWithin(field) && !other.getValue().isAbsent());
    }

    boolean isUntouched(FieldReference field) {
        return !known.containsKey(field);
    }

    FieldFact of(LogstashTemplate template) {
        if (template.parts().size() == 1
                && template.parts().get(0) instanceof LogstashTemplate.Value only
                && get(only.field()).isCopy()) {
            return get(only.field());
        }
        StringBuilder text = new StringBuilder();
        FieldFact varying = null;
        for (LogstashTemplate.Part part : template.parts()) {
            FieldFact fact = part instanceof LogstashTemplate.Literal literal
                    ? FieldFact.of(literal.text())
                    : get(part instanceof LogstashTemplate.Value value ? value.field() : FieldReference.TIMESTAMP);
            if (fact.constant() instanceof String constant && !(part instanceof LogstashTemplate.Time)) {
                text.append(constant);
            } else {
                varying = (varying == null ? FieldFact.UNKNOWN : varying).mixedWith(fact);
            }
        }
        return varying == null ? FieldFact.of(text.toString()) : varying;
    }

    void put(FieldReference field, FieldFact fact) {
        if (known.size() > MAX_FIELDS) {
            throw new CommandException(
                    "The pipeline names more than " + MAX_FIELDS + " fields, the most that import follows.");
        }
        known.keySet().removeIf(other -> other.isWithin(field));
        known.put(field, fact);
    }

    /** Records a value that the field gets only in some events. */
    void putPerhaps(FieldReference field, FieldFact fact) {
        put(field, get(field).mixedWith(fact));
    }

    /** Replaces these facts by those that hold after either of two branches. */
    void join(EventFacts one, EventFacts other) {
        Set<FieldReference> fields = new HashSet<>(one.known.keySet());
        fields.addAll(other.known.keySet());
        known.clear();
        for (FieldReference field : fields) {
            FieldFact stated = one.known.get(field);
            boolean same = stated != null && stated.equals(other.known.get(field));
            known.put(field, same ? stated : one.get(field).or(other.get(field)));
        }
    }
}
