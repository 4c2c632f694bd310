package dev.millrace.cli.migrate.logstash;

import dev.millrace.cli.console.Failure;
import dev.millrace.transforms.Phrase;
import dev.millrace.transforms.Reference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What is known of one input's events at a point in the pipeline. It decides the branches that are the same for all
 * rows, and traces an id back to its columns.
 */
final class Facts {
    static final Reference METADATA = Reference.parse("@metadata");

    private static final int MAX_FIELDS = 2_000;

    private final List<String> columnsAt;
    private final Map<Reference, Fact> known;

    /** {@code columnsAt} is the path of the object that holds the columns. */
    Facts(List<String> columnsAt) {
        this(columnsAt, new HashMap<>(Map.of(METADATA, Fact.ABSENT)));
    }

    private Facts(List<String> columnsAt, Map<Reference, Fact> known) {
        this.columnsAt = columnsAt;
        this.known = known;
    }

    Facts copy() {
        return new Facts(columnsAt, new HashMap<>(known));
    }

    Fact get(Reference field) {
        for (int length = field.names().size(); length > 0; length--) {
            Fact fact = known.get(new Reference(field.names().subList(0, length)));
            if (fact != null) {
                boolean hasMembers = known.entrySet().stream()
                        .anyMatch(other -> other.getKey().isWithin(field)
                                && !other.getValue().isAbsent());
                if (fact.isAbsent()) {
                    return hasMembers ? Fact.UNKNOWN : fact;
                }
                return length == field.names().size() ? fact : fact.changed();
            }
        }
        return field.parents().equals(columnsAt) ? Fact.ofColumn(field.name()) : Fact.UNKNOWN;
    }

    boolean isUntouched(Reference field) {
        return !known.containsKey(field);
    }

    Fact of(Phrase phrase) {
        StringBuilder text = new StringBuilder();
        Fact varying = null;
        for (Phrase.Part part : phrase.parts()) {
            Fact fact = part instanceof Phrase.Literal literal
                    ? Fact.of(literal.text())
                    : get(part instanceof Phrase.Value value ? value.field() : Reference.TIMESTAMP);
            if (fact.constant() instanceof String constant && !(part instanceof Phrase.Time)) {
                text.append(constant);
            } else {
                varying = (varying == null ? Fact.UNKNOWN : varying).mixedWith(fact);
            }
        }
        return varying == null ? Fact.of(text.toString()) : varying;
    }

    void put(Reference field, Fact fact) {
        if (known.size() > MAX_FIELDS) {
            throw new Failure("The pipeline names more than " + MAX_FIELDS + " fields, the most that import follows.");
        }
        known.keySet().removeIf(other -> other.isWithin(field));
        known.put(field, fact);
    }

    /** For a field that gets this value only in some events. */
    void putPerhaps(Reference field, Fact fact) {
        put(field, get(field).mixedWith(fact));
    }

    /** Becomes what holds after either of two branches. */
    void join(Facts one, Facts other) {
        Set<Reference> fields = new HashSet<>(one.known.keySet());
        fields.addAll(other.known.keySet());
        known.clear();
        for (Reference field : fields) {
            Fact stated = one.known.get(field);
            boolean same = stated != null && stated.equals(other.known.get(field));
            known.put(field, same ? stated : one.get(field).or(other.get(field)));
        }
    }
}
