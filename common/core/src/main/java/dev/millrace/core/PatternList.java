package dev.millrace.core;

import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.kafka.common.config.ConfigDef;

/**
 * A setting that lists regular expressions, separated by commas. Each must match a whole name, in any letter case.
 * Spaces around an item do not count.
 */
public record PatternList(List<Pattern> each) {
    public static final ConfigDef.Validator VALIDATOR = SettingParsers.validator(PatternList::of);

    /** A comma that is not escaped, and is not that of a count such as {1,3}. */
    private static final Pattern SEPARATOR = Pattern.compile("(?<!(?<!\\\\)\\\\),(?!\\d*})");

    public static PatternList of(String list) {
        return new PatternList(SEPARATOR
                .splitAsStream(list)
                .filter(item -> !item.isBlank())
                .map(PatternList::compile)
                .toList());
    }

    public boolean matches(String name) {
        return each.stream().anyMatch(pattern -> pattern.matcher(name).matches());
    }

    public boolean isEmpty() {
        return each.isEmpty();
    }

    private static Pattern compile(String regex) {
        try {
            return Pattern.compile(regex.strip(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "'%s' is not a regular expression (%s). Write .* for any text, as in shop\\..*"
                            .formatted(e.getPattern(), e.getDescription()),
                    e);
        }
    }
}
