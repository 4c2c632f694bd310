package dev.millrace.transforms;

import dev.millrace.core.SettingParsers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The path from a row to a field, such as {@code items.price}. Backticks make a dot, comma or colon part of a name. */
record FieldPath(List<String> names) {
    private static final char QUOTE = '`';

    static FieldPath parse(String text) {
        List<String> names = new ArrayList<>();
        for (String part : SettingParsers.split(text, '.', QUOTE)) {
            boolean quoted = part.length() > 1 && part.charAt(0) == QUOTE && part.endsWith("`");
            String name = quoted ? part.substring(1, part.length() - 1).replace("``", "`") : part;
            if (name.isEmpty() || (!quoted && name.chars().anyMatch(c -> "`,:\r\n".indexOf(c) >= 0))) {
                throw new IllegalArgumentException("'" + text.strip() + "' is not a field. Write a name such as price"
                        + " or a path such as items.price, with backticks around a name that holds . , or :");
            }
            names.add(name);
        }
        return new FieldPath(List.copyOf(names));
    }

    /** Parses a list separated by commas. A field that is listed twice counts once. */
    static List<FieldPath> parseAll(String list) {
        Map<List<String>, FieldPath> distinct = new LinkedHashMap<>();
        for (String item : SettingParsers.items(list, QUOTE)) {
            FieldPath path = parse(item);
            distinct.putIfAbsent(path.inLowerCase(), path);
        }
        return List.copyOf(distinct.values());
    }

    String name() {
        return names.get(names.size() - 1);
    }

    /** Returns the path of the object that holds the field. The path of the row itself is empty. */
    FieldPath parent() {
        return new FieldPath(names.subList(0, names.size() - 1));
    }

    List<String> inLowerCase() {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    /** Returns the other field's name. That field is given alone or by its path, and must be in the same object. */
    String nameBeside(FieldPath other) {
        if (other.names.size() > 1 && !other.parent().inLowerCase().equals(parent().inLowerCase())) {
            throw new IllegalArgumentException("'" + other + "' is not in the same object as '" + this
                    + "'. Give a name alone, in backticks if a dot is part of it.");
        }
        return other.name();
    }

    @Override
    public String toString() {
        return String.join(".", names);
    }
}
