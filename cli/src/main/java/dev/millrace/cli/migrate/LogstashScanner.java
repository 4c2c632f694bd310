package dev.millrace.cli.migrate;

import dev.millrace.cli.console.CommandException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads the tokens of a Logstash file, and skips the blanks and comments after each. */
final class LogstashScanner {
    private static final int MAX_DEPTH = 200;

    private static final Pattern BLANKS = Pattern.compile("(?:[\\s\\p{Z}]++|#[^\\n]*+)*+");

    private final String file;
    private final String text;
    private final int[] lineStarts;
    private int at;
    private int depth;

    LogstashScanner(String file, String text) {
        this.file = file;
        this.text = text;
        lineStarts = IntStream.rangeClosed(0, text.length())
                .filter(index -> index == 0 || text.charAt(index - 1) == '\n')
                .toArray();
        moveTo(0);
    }

    FilePosition position() {
        int found = Arrays.binarySearch(lineStarts, at);
        int line = found >= 0 ? found : -found - 2;
        return new FilePosition(file, line + 1, at - lineStarts[line] + 1);
    }

    boolean atEnd() {
        return at == text.length();
    }

    boolean sees(String symbol) {
        return text.startsWith(symbol, at);
    }

    boolean sees(Pattern token) {
        return matcher(token).lookingAt();
    }

    boolean skip(String symbol) {
        boolean seen = sees(symbol);
        if (seen) {
            moveTo(at + symbol.length());
        }
        return seen;
    }

    Optional<String> take(Pattern token) {
        Matcher found = matcher(token);
        if (!found.lookingAt()) {
            return Optional.empty();
        }
        moveTo(found.end());
        return Optional.of(found.group());
    }

    void require(String symbol) {
        if (!skip(symbol)) {
            throw expected(symbol);
        }
    }

    /** Reads from the quote at hand to its match. A backslash keeps a quote from closing, and stays in the text. */
    String quoted() {
        char mark = text.charAt(at);
        for (int end = at + 1; end < text.length(); end++) {
            if (text.charAt(end) == mark && (end == at + 1 || text.charAt(end - 1) != '\\')) {
                String inside = text.substring(at + 1, end);
                moveTo(end + 1);
                return inside;
            }
        }
        throw position().failure("This " + mark + " is not closed.");
    }

    /** Reads one level deeper. The limit keeps a deeply nested file from overflowing the stack. */
    <T> T nested(Supplier<T> inner) {
        if (++depth > MAX_DEPTH) {
            throw position().failure("This is nested or chained more than " + MAX_DEPTH + " deep.");
        }
        T result = inner.get();
        depth--;
        return result;
    }

    CommandException expected(String what) {
        return position().failure("Expected " + what + (atEnd() ? ", but the file ends." : "."));
    }

    private Matcher matcher(Pattern token) {
        return token.matcher(text).region(at, text.length());
    }

    private void moveTo(int index) {
        at = index;
        Matcher blanks = matcher(BLANKS);
        if (blanks.lookingAt()) {
            at = blanks.end();
        }
    }
}
