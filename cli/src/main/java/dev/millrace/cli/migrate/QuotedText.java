package dev.millrace.cli.migrate;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;
import java.util.stream.Collectors;

/** Quotes text as a literal of JSON or CEL, in such a way that Connect sees no variable in it. */
final class QuotedText {
    private QuotedText() {}

    static String inDouble(String text) {
        return '"' + escaped(text) + '"';
    }

    /** Writes nested lists of texts in single quotes, which a connector's file need not escape. */
    static String steps(Object steps) {
        if (steps instanceof List<?> list) {
            return list.stream().map(QuotedText::steps).collect(Collectors.joining(", ", "[", "]"));
        }
        return "'" + escaped(steps.toString()).replace("\\\"", "\"").replace("'", "\\'") + "'";
    }

    private static String escaped(String text) {
        return new String(JsonStringEncoder.getInstance().quoteAsString(text)).replace("${", "$\\u007b");
    }
}
