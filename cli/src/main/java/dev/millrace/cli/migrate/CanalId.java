package dev.millrace.cli.migrate;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How the sink gives a document the id that Canal gave it. A delete has only the record's key, so the id is made of
 * that, and the columns that the id comes from are the key.
 *
 * @param sql the statement, with any key column that it lacked
 * @param hidden the columns of the result that are no fields of the document
 */
record CanalId(String sql, List<String> key, String template, List<String> hidden) {
    private static final Pattern CONCAT = Pattern.compile("(?i)concat(_ws)?\\s*+\\((.*)\\)", Pattern.DOTALL);

    /** {@code label} names the id's column in the statement's result. */
    static CanalId of(SelectItems select, String label) {
        SqlFragment expression = select.find(label)
                .orElseThrow(() -> new NotImportableException("Its sql selects no " + label + ", which _id names."))
                .expression();
        if (SelectItems.isColumn(expression)) {
            return new CanalId(select.plus(List.of()), List.of(label), "${key}", List.of(label));
        }
        Matcher concat = CONCAT.matcher(expression.masked()).region(expression.start(), expression.end());
        if (!concat.matches()) {
            throw unusable();
        }
        List<SqlFragment> arguments =
                new ArrayList<>(expression.part(concat.start(2), concat.end(2)).items());
        StringJoiner template = new StringJoiner(concat.group(1) == null ? "" : literal(arguments.remove(0)));
        Set<String> key = new LinkedHashSet<>();
        List<String> hidden = new ArrayList<>(List.of(label));
        List<String> added = new ArrayList<>();
        for (SqlFragment argument : arguments) {
            if (!SelectItems.isColumn(argument)) {
                template.add(literal(argument));
                continue;
            }
            String column = select.labelOf(argument.text())
                    .filter(name -> name.matches("\\w+"))
                    .orElse(null);
            if (column == null) {
                column = "id_part_" + (added.size() + 1);
                added.add(argument.text() + " AS " + column);
                hidden.add(column);
            }
            key.add(column);
            template.add("${row." + column + "}");
        }
        if (key.isEmpty()) {
            throw unusable();
        }
        return new CanalId(select.plus(added), List.copyOf(key), template.toString(), hidden);
    }

    private static String literal(SqlFragment argument) {
        if (!argument.text().matches("'[^'\\\\$]*+'|\"[^\"\\\\$]*+\"")) {
            throw unusable();
        }
        return argument.text().substring(1, argument.text().length() - 1);
    }

    private static NotImportableException unusable() {
        return new NotImportableException(
                "A deleted row would not give its id. Make the id a column, or a CONCAT or CONCAT_WS of columns and plain text.");
    }
}
