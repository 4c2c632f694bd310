package dev.millrace.source.mysql.column;

import static java.util.stream.Collectors.joining;

import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The labels of an ENUM or a SET. The catalog holds them in three-byte UTF-8, so it shows {@code ?} for an emoji.
 *
 * @param doubtful the positions of the labels that may have been shown so
 */
record EnumLabels(List<String> names, Set<Integer> doubtful) {
    private static final Pattern LABEL = Pattern.compile("\\G(?:^\\w+\\(|,)(?:'((?:[^']|'')*+)'|x'(\\p{XDigit}*)')");
    private static final Pattern ESCAPE = Pattern.compile("\\\\.|''");
    private static final Set<String> WIDER_THAN_CATALOG =
            Set.of("utf8mb4", "utf16", "utf16le", "utf32", "gb18030", "binary");
    /** The first part gives {@code label} the column's type, which then turns the numbers into labels. */
    private static final String BY_NUMBER = """
            WITH RECURSIVE labels (place, label) AS (
                SELECT CAST(-1 AS SIGNED), t.%s FROM (SELECT 1) one LEFT JOIN %s t ON FALSE
                UNION ALL
                SELECT asked.place, asked.number FROM labels JOIN (%s) asked WHERE labels.place < 0)
            SELECT place, label FROM labels WHERE place >= 0""";

    static EnumLabels of(ColumnDeclaration column) {
        List<String> names = new ArrayList<>();
        Set<Integer> doubtful = new TreeSet<>();
        Matcher label = LABEL.matcher(column.columnType());
        while (label.find()) {
            String name;
            if (label.group(1) == null) {
                byte[] bytes = HexFormat.of().parseHex(label.group(2));
                name = Utf8Charset.MB4.text(bytes, 0, bytes.length);
            } else {
                name = ESCAPE.matcher(label.group(1))
                        .replaceAll(escape -> unescaped(escape.group().charAt(1)));
            }
            if (name.contains("?") && WIDER_THAN_CATALOG.contains(column.charset())) {
                doubtful.add(names.size());
            }
            names.add(name);
        }
        if (!column.columnType().endsWith("')")) {
            doubtful.add(names.size()); // MySQL 5.7 cuts the list off at a byte that is not UTF-8.
        }
        return new EnumLabels(names, doubtful);
    }

    private static String unescaped(char escaped) {
        return switch (escaped) {
            case '0' -> "\0";
            case 'n' -> "\n";
            case 'r' -> "\r";
            default -> Matcher.quoteReplacement(String.valueOf(escaped));
        };
    }

    /** Has the server spell out the doubtful labels. MySQL 8 answers with the numbers, which leaves them in doubt. */
    EnumLabels confirmed(Connection connection, TableId table, ColumnDeclaration column) throws SQLException {
        boolean set = column.dataType().equals("set");
        String asked = doubtful.stream()
                .map(place -> "SELECT " + place + " place, " + (set ? "1 << " : "1 + ") + place + " number")
                .collect(joining(" UNION ALL "));
        List<String> spelled = new ArrayList<>(names);
        Set<Integer> left = new TreeSet<>(doubtful);
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        BY_NUMBER.formatted(TableId.quote(column.name()), table.quoted(), asked))) {
            while (rows.next()) {
                byte[] bytes = Objects.requireNonNullElse(rows.getBytes(2), new byte[0]);
                String name = Utf8Charset.MB4.text(bytes, 0, bytes.length);
                if (name.codePoints().anyMatch(character -> character == '?' || character >= 0x80)) {
                    spelled.set(rows.getInt(1), name);
                    left.remove(rows.getInt(1));
                }
            }
        }
        return new EnumLabels(spelled, left);
    }

    boolean areCertain() {
        return doubtful.isEmpty();
    }

    /** Returns the labels, with NULs appended where that is needed to tell them from each other and from "". */
    List<String> distinct() {
        Set<String> taken = new HashSet<>(Set.of(""));
        List<String> distinct = new ArrayList<>();
        for (String name : names) {
            StringBuilder unique = new StringBuilder(name);
            while (!taken.add(unique.toString())) {
                unique.append('\0');
            }
            distinct.add(unique.toString());
        }
        return distinct;
    }
}
