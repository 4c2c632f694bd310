package dev.millrace.transforms.compat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Replaces each match of a pattern. In the replacement {@code \1} is a group, and a row's value stays text. */
final class RegexReplacement {
    private static final Pattern ESCAPE = Pattern.compile("\\\\([\\d&\\\\])");

    private final Pattern pattern;
    private final List<BiFunction<MatchResult, LogstashEvent, String>> pieces = new ArrayList<>();

    RegexReplacement(String regex, String replacement) {
        pattern = Pattern.compile(regex, Pattern.MULTILINE | Pattern.UNIX_LINES);
        Matcher escape = ESCAPE.matcher(replacement);
        int end = 0;
        while (escape.find()) {
            addTemplate(replacement.substring(end, escape.start()));
            if (escape.group(1).equals("\\")) {
                addTemplate("\\");
            } else {
                int group = escape.group(1).equals("&") ? 0 : Integer.parseInt(escape.group(1));
                pieces.add((match, row) -> group > match.groupCount() ? "" : Objects.toString(match.group(group), ""));
            }
            end = escape.end();
        }
        addTemplate(replacement.substring(end));
    }

    String apply(String text, LogstashEvent row) {
        return pattern.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        pieces.stream().map(piece -> piece.apply(match, row)).collect(Collectors.joining())));
    }

    private void addTemplate(String text) {
        Function<LogstashEvent, String> template = LogstashTemplate.parse(text).compile();
        pieces.add((match, row) -> template.apply(row));
    }
}
