package dev.millrace.cli.console;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lays text out for a width. Control codes are replaced, since names and values come from servers and go to a terminal.
 *
 * @param width {@link #UNLIMITED} where the reader is a program, which wants each statement on one line
 */
public record TextLayout(PrintWriter out, int width) {
    public static final int UNLIMITED = Integer.MAX_VALUE;
    private static final String GAP = "  ";
    private static final Pattern STATEMENT = Pattern.compile("(?<=\\b[Rr]un:) (.*?;(?! [A-Z]{2})|.*)");

    /** One long cell pads every row, which is unreadable even where lines may be of any length. */
    private static final int WIDEST_TABLE = 200;

    /** Prints a line that must not be broken, such as a command to copy. */
    public void line(String text) {
        out.println(printable(text).stripTrailing());
    }

    public void paragraph(String text) {
        paragraph("", text);
    }

    /** Prints the text after a label. It is broken between words, and its later lines are indented. */
    public void paragraph(String label, String text) {
        String indent = " ".repeat(label.length() <= width / 3 ? label.length() : GAP.length());
        StringBuilder line = new StringBuilder(label);
        boolean isFirst = true;
        for (String word : text.split(" ", -1)) {
            if (!isFirst && line.length() + 1 + word.length() > width) {
                line(line.toString());
                line = new StringBuilder(indent);
            } else if (!isFirst) {
                line.append(' ');
            }
            line.append(word);
            isFirst = false;
        }
        line(line.toString());
    }

    /** Prints a paragraph that may give a statement after "run:". That is not broken, so that it can be copied. */
    public void advice(String label, String text) {
        Matcher statement = STATEMENT.matcher(text);
        if (width == UNLIMITED || !statement.find()) {
            paragraph(label, text);
            return;
        }
        String indent = " ".repeat(label.length());
        paragraph(label, text.substring(0, statement.start()));
        line(indent + GAP + statement.group(1));
        if (statement.end() < text.length()) {
            advice(indent, text.substring(statement.end()).strip());
        }
    }

    /** Prints rows under their headings. If that is too wide, each row becomes a block with a line for each cell. */
    public void table(String indent, List<String> headings, List<List<String>> rows) {
        List<List<String>> all =
                Stream.concat(Stream.of(headings), rows.stream()).toList();
        int[] widths = IntStream.range(0, headings.size())
                .map(column -> all.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        if (indent.length() + IntStream.of(widths).sum() + GAP.length() * (widths.length - 1)
                <= Math.min(width, WIDEST_TABLE)) {
            all.forEach(row -> line(IntStream.range(0, widths.length)
                    .mapToObj(column -> padded(row.get(column), widths[column]))
                    .collect(joining(GAP, indent, ""))));
            return;
        }
        int labels = headings.stream().skip(1).mapToInt(String::length).max().orElse(0);
        for (List<String> row : rows) {
            paragraph(indent, row.get(0).stripLeading());
            for (int column = 1; column < row.size(); column++) {
                paragraph(
                        indent + GAP + padded(headings.get(column).toLowerCase(Locale.ROOT), labels) + GAP,
                        row.get(column));
            }
        }
    }

    /** Prints JSON on one line if it fits, and otherwise with a line for each field. */
    public void json(String indent, JsonNode value) {
        String whole = indent + value;
        if (whole.length() <= width) {
            line(whole);
        } else {
            value.toPrettyString().lines().forEach(part -> line(indent + part));
        }
    }

    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** Writes a number with a noun whose plural ends in s, as in "1 row" and "1,200 rows". */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** Writes a time in the largest unit of which it has two. */
    public static String time(long seconds) {
        if (seconds < 120) {
            return seconds + " s";
        }
        return seconds < 7200 ? seconds / 60 + " min" : seconds / 3600 + " h";
    }

    private static String padded(String text, int length) {
        return text + " ".repeat(length - text.length());
    }

    private static String printable(String text) {
        return text.replaceAll("\\p{Cc}", "?");
    }
}
