package dev.millrace.cli.migrate;

import dev.millrace.transforms.compat.LogstashTemplate;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns Logstash's date patterns, which are Joda-Time's, into those of {@code java.time}. */
final class JodaPatterns {
    private static final Pattern TOKEN = Pattern.compile("([A-Za-z])\\1*+|(?:'[^']*+')++|.", Pattern.DOTALL);
    private static final Pattern IN_TEXT = Pattern.compile("%\\{\\+([^{}]*+)}");
    private static final int MAX_FRACTION_DIGITS = 9;

    private JodaPatterns() {}

    /** Returns the text with each <code>%{+pattern}</code> in the spelling that {@link LogstashTemplate} reads. */
    static String inText(String text) {
        return IN_TEXT.matcher(text).replaceAll(time -> {
            if (time.group(1).equals("%s")) {
                throw new NotImportableException("Millrace has nothing like %{+%s}.");
            }
            return Matcher.quoteReplacement("%{{" + convert(time.group(1), false) + "}}");
        });
    }

    /** Converts one of the formats in a date filter's {@code match}. */
    static String forReading(String format) {
        return switch (format) {
            case "ISO8601" -> "iso8601";
            case "UNIX" -> "epoch_second";
            case "UNIX_MS" -> "epoch_milli";
            case "TAI64N" -> throw new NotImportableException("Millrace does not read TAI64N.");
            default -> convert(format, true);
        };
    }

    private static String convert(String pattern, boolean reading) {
        List<MatchResult> tokens = TOKEN.matcher(pattern).results().toList();
        StringBuilder java = new StringBuilder();
        for (int i = 0; i < tokens.size(); i++) {
            String token = tokens.get(i).group();
            // Joda reads 5 for dd, unless the field touches another.
            boolean lenient = reading && !isField(tokens, i - 1) && !isField(tokens, i + 1);
            java.append(
                    switch (token) {
                        case "MM", "dd", "HH", "hh", "mm", "ss" -> lenient ? token.substring(1) : token;
                        case "Z" -> reading ? "[XXX][XX][X]" : "xx";
                        case "ZZ" -> reading ? "[XXX][XX][X]" : "xxx";
                        case "ZZZ" -> "VV";
                        case ",", "[", "]", "{", "}", "#" -> "'" + token + "'";
                        default -> reading && token.startsWith("S") ? upTo(token) : years(token);
                    });
        }
        return java.toString();
    }

    /** In Joda, Y is the year and x the week-based year. */
    private static String years(String token) {
        return token.startsWith("'") ? token : token.replace('Y', 'y').replace('x', 'Y');
    }

    /** Joda also reads a fraction with fewer digits than the pattern has. */
    private static String upTo(String fraction) {
        StringBuilder choices = new StringBuilder();
        for (int digits = Math.min(fraction.length(), MAX_FRACTION_DIGITS); digits > 0; digits--) {
            choices.append('[').append("S".repeat(digits)).append(']');
        }
        return choices.toString();
    }

    private static boolean isField(List<MatchResult> tokens, int index) {
        return index >= 0
                && index < tokens.size()
                && tokens.get(index).group(1) != null
                && !tokens.get(index).group().startsWith("Z");
    }
}
