package dev.millrace.cli.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterators;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Compares documents by value: fields in any order, and numbers in any notation but with every digit. */
final class DocumentDiff {
    /** A few steps of a float, since the server scales a vector for cosine similarity and scales it back. */
    private static final double VECTOR_TOLERANCE = 1e-6;

    private DocumentDiff() {}

    /**
     * Returns the top-level fields that differ. Deeper names are not reported, since they can be row values. An absent
     * field equals null, since a new nullable column is not written to old documents. Inside a nested object that holds
     * only if {@code embedsRows}.
     */
    static List<String> differing(JsonNode one, JsonNode other, boolean embedsRows) {
        return names(one, other).stream()
                .filter(name -> !equal(one.path(name), other.path(name), embedsRows))
                .toList();
    }

    /** Whether two vectors are equal at the precision of a float. */
    static boolean isSameVector(JsonNode one, JsonNode other) {
        return one.isArray()
                && other.isArray()
                && one.size() == other.size()
                && IntStream.range(0, one.size())
                        .allMatch(i -> Math.abs(
                                        one.get(i).asDouble() - other.get(i).asDouble())
                                <= VECTOR_TOLERANCE * Math.abs(one.get(i).asDouble()));
    }

    /** Takes a field out, by its name or by a path with dots, which leads through arrays too. */
    static void remove(JsonNode document, String path) {
        if (document instanceof ObjectNode object) {
            object.remove(path);
            for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
                remove(object.path(path.substring(0, dot)), path.substring(dot + 1));
            }
        } else {
            document.forEach(element -> remove(element, path));
        }
    }

    private static boolean equal(JsonNode one, JsonNode other, boolean embedsRows) {
        if (one.isNumber() && other.isNumber()) {
            return one.decimalValue().compareTo(other.decimalValue()) == 0;
        } else if (one.isObject() && other.isObject()) {
            Set<String> names = names(one, other);
            return (embedsRows || (names.size() == one.size() && names.size() == other.size()))
                    && names.stream().allMatch(name -> equal(one.path(name), other.path(name), embedsRows));
        } else if (one.isArray() && other.isArray()) {
            return one.size() == other.size()
                    && IntStream.range(0, one.size()).allMatch(i -> equal(one.get(i), other.get(i), embedsRows));
        }
        return one.equals(other) || (isNothing(one) && isNothing(other));
    }

    private static boolean isNothing(JsonNode value) {
        return value.isNull() || value.isMissingNode();
    }

    private static Set<String> names(JsonNode one, JsonNode other) {
        return ImmutableSet.copyOf(Iterators.concat(one.fieldNames(), other.fieldNames()));
    }
}
