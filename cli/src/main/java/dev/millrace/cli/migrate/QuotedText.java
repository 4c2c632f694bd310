package dev.millrace.cli.migrate;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Quotes names for transforms, and text as a literal of JSON, CEL or SQL in which Connect sees no variable. */
final class QuotedText {
    private QuotedText() {}

    static String inDouble(String text) {
        return '"' + escaped(text) + '"';
    }

    /** MySQL ignores a backslash before a brace. */
    static String inSql(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("${", "$\\{") + "'";
    }

    /** Writes nested lists of texts in single quotes, which a connector's file need not escape. */
    static String steps(Object steps) {
        if (steps instanceof List<?> list) {
            return list.stream().map(QuotedText::steps).collect(Collectors.joining(", ", "[", "]"));
        }
        return "'" + escaped(steps.toString()).replace("\\\"", "\"").replace("'", "\\'") + "'";
    }

    /** Writes a list of fields for a transform's setting. */
    static String fields(Collection<String> columns) {
        return columns.stream().distinct().map(QuotedText::field).collect(Collectors.joining(", "));
    }

    static String field(String name) {
        return name.matches("[\\w@-]+") ? name : "`" + name.replace("`", "``") + "`";
    }

    private static String escaped(String text) {
        return new String(JsonStringEncoder.getInstance().quoteAsString(text)).replace("${", "$\\u007b");
    }
}
