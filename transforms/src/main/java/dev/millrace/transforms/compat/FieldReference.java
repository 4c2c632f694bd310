package dev.millrace.transforms.compat;

import java.util.List;
import java.util.regex.Pattern;

/** A field in Logstash's notation: <code>name</code>, or {@code [outer][inner]}. Letter case counts. */
public record FieldReference(List<String> names) {
    public static final FieldReference TIMESTAMP = parse("@timestamp");
    public static final FieldReference TAGS = parse("tags");

    private static final Pattern INDEX = Pattern.compile("-?\\d{1,9}");

    public static FieldReference parse(String text) {
        boolean bracketed = text.startsWith("[") && text.endsWith("]");
        List<String> names =
                bracketed ? List.of(text.substring(1, text.length() - 1).split("]\\[", -1)) : List.of(text);
        if (names.stream().anyMatch(name -> name.isEmpty() || name.contains("[") || name.contains("]"))) {
            throw new IllegalArgumentException("'" + text + "' is not a field. Write name, or [outer][inner].");
        }
        return new FieldReference(names);
    }

    static boolean isIndex(String name) {
        return INDEX.matcher(name).matches();
    }

    public String name() {
        return names.get(names.size() - 1);
    }

    public List<String> parents() {
        return names.subList(0, names.size() - 1);
    }

    /** Whether this is the other field, or lies inside it. */
    public boolean isWithin(FieldReference other) {
        return names.size() >= other.names.size()
                && names.subList(0, other.names.size()).equals(other.names);
    }

    @Override
    public String toString() {
        return names.size() == 1 ? name() : "[" + String.join("][", names) + "]";
    }
}
