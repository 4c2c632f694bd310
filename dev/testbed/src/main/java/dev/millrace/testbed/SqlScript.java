package dev.millrace.testbed;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a script into statements as the mysql client does. */
final class SqlScript {
    private static final Pattern DELIMITER = Pattern.compile("(?i)DELIMITER[ \\t]+(\\S+)");
    private static final Pattern COMMENT = Pattern.compile("(?d)#.*|--(?=\\s|$).*|/\\*(M?!)?(?s:.*?)\\*/");

    private SqlScript() {}

    static List<String> statements(String script) {
        List<String> statements = new ArrayList<>();
        Matcher change = DELIMITER.matcher(script);
        Matcher comment = COMMENT.matcher(script);
        String delimiter = ";";
        int start = 0;
        boolean hasCode = false;
        for (int at = 0; at < script.length(); ) {
            if (!hasCode && change.region(at, script.length()).lookingAt()) {
                delimiter = change.group(1);
                at = change.end();
                start = at;
            } else if (script.startsWith(delimiter, at)) {
                if (hasCode) {
                    statements.add(script.substring(start, at).strip());
                }
                at += delimiter.length();
                start = at;
                hasCode = false;
            } else if (comment.region(at, script.length()).lookingAt()) {
                at = comment.end();
                // The server runs what stands in /*! ... */.
                hasCode |= comment.group(1) != null;
                // Comments on lines of their own belong to no statement.
                if (!hasCode && !comment.group().startsWith("/*")) {
                    start = at;
                }
            } else {
                char next = script.charAt(at);
                hasCode |= !Character.isWhitespace(next);
                at = next == '\'' || next == '"' || next == '`' ? afterQuoted(script, at) : at + 1;
            }
        }
        if (hasCode) {
            statements.add(script.substring(start).strip());
        }
        return statements;
    }

    private static int afterQuoted(String script, int opening) {
        char quote = script.charAt(opening);
        int at = opening + 1;
        while (at < script.length() && script.charAt(at) != quote) {
            at += quote != '`' && script.charAt(at) == '\\' ? 2 : 1;
        }
        return at + 1;
    }
}
