package dev.millrace.cli.migrate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.pipeline.TextFile;
import dev.millrace.core.Json;
import dev.millrace.source.api.SqlText;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a jdbc input selects, and the column that it follows.
 *
 * @param sql the statement as the source runs it
 * @param tracksTime whether the tracking column is a time
 */
record JdbcQuery(JdbcStatement sql, ObjectNode parameters, String trackingColumn, boolean tracksTime) {
    /** This constant column is tracked where there is no real one to follow, so that passes do all the work. */
    static final String NO_COLUMN = "millrace_untracked";

    private static final String[] STATEMENT = {"statement", "statement_filepath"};

    /** With {@code binlog}, the statement gives every row and has no parameters. */
    static JdbcQuery of(ConfigSection input, boolean binlog) {
        ObjectNode parameters = Json.MAPPER.createObjectNode();
        input.table("parameters").forEach((name, value) -> put(parameters, name, value));
        JdbcStatement written =
                new JdbcStatement(statement(input)).withoutSemicolon().withoutPaging();
        JdbcStatement original = withBindValuesNamed(written, input, parameters);

        boolean byColumn = input.flag("use_column_value", false);
        boolean isTime = input.text("tracking_column_type").orElse("numeric").equals("timestamp") || !byColumn;
        Optional<String> column =
                byColumn ? Optional.of(input.require("tracking_column").text()) : original.trackedColumn();
        if (!byColumn) {
            input.noteNotNeeded(
                    "Logstash ignores it without use_column_value.", "tracking_column", "tracking_column_type");
        }
        JdbcStatement sql = original.usesLastValue() ? withoutBounds(original, input, binlog) : original;
        for (String name : SqlText.parameterNames(sql.withoutLimit().text())) {
            if (!name.equalsIgnoreCase("sql_last_value") && !parameters.has(name)) {
                throw new NotImportableException(
                        "Its statement uses :" + name + ", which is not among its parameters.");
            }
        }
        if (binlog) {
            return new JdbcQuery(
                    ofEveryRow(sql, input).withValues(parameters),
                    parameters,
                    column.orElse(NO_COLUMN),
                    isTime && column.isPresent());
        } else if (sql.readsTheClock()) {
            input.noteDiffers("The source's session is in UTC, and so are NOW() and its like.", STATEMENT);
        }
        // Logstash's first run has this value for :sql_last_value.
        JdbcStatement firstRun = sql.withLastValue(isTime ? "'1970-01-01 00:00:00'" : "0");
        if (column.isEmpty() || !sql.usesLastValue()) {
            input.noteDiffers(
                    "It has no column to follow, so each run reads every row. To read only changes, select a column such"
                            + " as updated_at, make it the source's tracking.column and remove pass.interval.ms.",
                    STATEMENT);
            return new JdbcQuery(firstRun.withConstantColumn(NO_COLUMN), parameters, NO_COLUMN, false);
        } else if (sql.computesWithLastValue()) {
            input.noteDiffers(
                    "It computes with :sql_last_value, which could now skip rows, so that has its first value. The source"
                            + " still reads only rows whose " + column.get() + " is new.",
                    STATEMENT);
            return new JdbcQuery(firstRun, parameters, column.get(), isTime);
        }
        return new JdbcQuery(sql, parameters, column.get(), isTime);
    }

    boolean isTracked() {
        return !trackingColumn.equals(NO_COLUMN);
    }

    void setOn(ConnectorDraft source) {
        source.set("statement", sql.text()).set("tracking.column", trackingColumn);
        if (!parameters.isEmpty()) {
            source.set("statement.parameters", parameters.toString().replace("${", "$\\u007b"));
        }
    }

    private static String statement(ConfigSection input) {
        if (input.has("statement") == input.has("statement_filepath")) {
            throw input.failure("jdbc needs either statement or statement_filepath.");
        } else if (input.has("statement")) {
            return input.require("statement").text();
        }
        ConfigNode path = input.require("statement_filepath");
        Path file = ImportFiles.require(path);
        input.noteDiffers("The source holds a copy of " + file + ".", "statement_filepath");
        // A node refuses text that is not in UTF-8.
        return new ConfigNode.Scalar(path.position(), TextFile.read(file), false).text();
    }

    /** Gives each question mark of a prepared statement a name, and adds its value to the parameters. */
    private static JdbcStatement withBindValuesNamed(JdbcStatement sql, ConfigSection input, ObjectNode parameters) {
        if (!input.flag("use_prepared_statements", false)) {
            return sql;
        }
        List<ConfigNode> values = input.list("prepared_statement_bind_values");
        return sql.withNamedParameters(index -> {
            if (index >= values.size()) {
                throw input.failure("The statement has more ? than prepared_statement_bind_values has values.");
            } else if (values.get(index).text().equals(":sql_last_value")) {
                return ":sql_last_value";
            }
            put(parameters, "bound_" + (index + 1), values.get(index));
            return ":bound_" + (index + 1);
        });
    }

    private static JdbcStatement withoutBounds(JdbcStatement sql, ConfigSection input, boolean binlog) {
        JdbcStatement unlimited = sql.withoutLimit();
        if (!unlimited.equals(sql)) {
            input.noteDiffers("Its LIMIT is left out, since the source pages by itself.", STATEMENT);
        }
        JdbcStatement open = unlimited.withoutUpperBound();
        if (!open.equals(unlimited) && !binlog) {
            input.noteDiffers("Its test against NOW() is left out, since the source looks back instead.", STATEMENT);
        }
        return open;
    }

    private static JdbcStatement ofEveryRow(JdbcStatement sql, ConfigSection input) {
        JdbcStatement whole = new JdbcStatement(LastValueConditions.removeFrom(sql.text()));
        if (!whole.withoutLimit().equals(whole)) {
            throw new NotImportableException(
                    "Its LIMIT chooses among the rows, which a document's statement cannot do. Remove it.");
        }
        whole = whole.withoutOrder();
        if (whole.readsTheClock()) {
            throw new NotImportableException(
                    "Its statement reads the clock, so its result changes without any write. Rewrite it, or leave out --binlog.");
        }
        if (sql.usesLastValue()) {
            input.noteDiffers(
                    "Its conditions on :sql_last_value are left out, since the binlog says what has changed.",
                    STATEMENT);
        }
        return whole;
    }

    private static void put(ObjectNode parameters, String name, ConfigNode value) {
        if (!(value instanceof ConfigNode.Scalar scalar)) {
            throw new NotImportableException(
                    "The parameter " + name + " is a list or a hash. Write its values into the statement.");
        } else if (scalar.isNumber() && scalar.text().length() < 100) {
            parameters.put(name, new BigDecimal(scalar.text()));
        } else {
            parameters.put(name, scalar.text());
        }
    }
}
