package dev.millrace.source.mysql.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** A statement from statements.txt, and what it must be read as. */
record Example(String sql, String expected) {
    static List<Example> all() throws IOException {
        try (InputStream file = Example.class.getResourceAsStream("statements.txt")) {
            List<Example> examples = new ArrayList<>();
            String expected = "";
            for (String line : new String(file.readAllBytes(), UTF_8).lines().toList()) {
                if (line.startsWith("= ")) {
                    expected = line.substring(2);
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    examples.add(new Example(line, expected));
                }
            }
            return examples;
        }
    }

    /** Of a column's clause, the headings show only what it does to which column. */
    static String describe(LoggedStatement statement) {
        return statement.toString().replaceAll("ColumnClause\\[action=(\\w+), name=([^,]*),.*?after=[^\\]]*]", "$1 $2");
    }

    List<String> tokens() {
        return List.of(sql.split(" "));
    }
}
