package dev.millrace.core;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** Parsers that several plugins' settings share. A parser refuses a text with {@link IllegalArgumentException}. */
public final class SettingParsers {
    private SettingParsers() {}

    /** Makes a validator that accepts the texts that the parser accepts. */
    public static ConfigDef.Validator validator(Consumer<String> parser) {
        return (name, value) -> {
            try {
                if (value instanceof String text) {
                    parser.accept(text);
                }
            } catch (IllegalArgumentException e) {
                throw new ConfigException(name, value, e.getMessage());
            }
        };
    }

    /** Splits a list at each comma, strips the items, and leaves out the empty ones. */
    public static List<String> items(String list) {
        return Stream.of(list.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Splits a list at each comma outside quotes, and leaves out the empty items. */
    public static List<String> items(String list, char quote) {
        return split(list, ',', quote).stream().filter(item -> !item.isEmpty()).toList();
    }

    /** Splits at each separator outside quotes, and strips the parts. The quotes stay in the parts. */
    public static List<String> split(String text, char separator, char quote) {
        List<String> parts = new ArrayList<>();
        boolean quoted = false;
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            quoted ^= text.charAt(i) == quote;
            if (!quoted && text.charAt(i) == separator) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (quoted) {
            throw new IllegalArgumentException("A " + quote + " is not closed.");
        }
        parts.add(text.substring(start).strip());
        return parts;
    }

    public static <T> List<T> requireSome(List<T> items) {
        if (items.isEmpty()) {
            throw new IllegalArgumentException("The list is empty.");
        }
        return items;
    }

    /** Parses a time zone's name, in any letter case, or an offset. */
    public static ZoneId zone(String text) {
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(text::equalsIgnoreCase)
                    .findFirst()
                    .orElse(text.toUpperCase(Locale.ROOT)));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "Name a zone such as Europe/Berlin or Asia/Shanghai, or an offset such as +08:00.", e);
        }
    }

    /** Parses the name of an enum's constant, in any letter case. */
    public static <E extends Enum<E>> E choice(Class<E> choices, String text) {
        List<E> all = List.of(choices.getEnumConstants());
        return all.stream()
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "Choose one of " + all.toString().toLowerCase(Locale.ROOT) + "."));
    }
}
