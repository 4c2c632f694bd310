package dev.millrace.cli.migrate.logstash;

import static dev.millrace.cli.migrate.model.ImportReport.Sort.DIFFERS;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_NEEDED;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.cli.migrate.model.ConfigSection;
import dev.millrace.cli.migrate.model.ConnectorDraft;
import dev.millrace.cli.migrate.model.ImportFiles;
import dev.millrace.core.Json;
import dev.millrace.source.api.SqlText;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * What a jdbc input selects, and the column that it follows.
 *
 * @param original as Logstash ran it
 * @param tracksTime whether that column is a time
 */
record JdbcQuery(
        JdbcStatement original, JdbcStatement sql, ObjectNode parameters, String trackingColumn, boolean tracksTime) {
    /** A constant column that stands in where there is none to follow, so that passes do all the work. */
    static final String NO_COLUMN = "millrace_untracked";

    private static final String[] STATEMENT = {"statement", "statement_filepath"};

    static JdbcQuery of(ConfigSection input, Path config) {
        ObjectNode parameters = Json.MAPPER.createObjectNode();
        input.table("parameters").forEach((name, value) -> put(parameters, name, value));
        JdbcStatement original = bound(
                new JdbcStatement(statement(input, config)).withoutSemicolon().withoutPaging(), input, parameters);

        boolean byColumn = input.flag("use_column_value", false);
        boolean isTime = input.text("tracking_column_type").orElse("numeric").equals("timestamp") || !byColumn;
        Optional<String> column =
                byColumn ? Optional.of(input.require("tracking_column").text()) : original.trackedColumn();
        if (!byColumn) {
            input.note(
                    NOT_NEEDED,
                    "Logstash ignores it without use_column_value.",
                    "tracking_column",
                    "tracking_column_type");
        }
        JdbcStatement sql = original.usesLastValue() ? unbounded(original, input) : original;
        JdbcQuery query;
        if (column.isPresent() && sql.usesLastValue() && !sql.computesWithLastValue()) {
            query = new JdbcQuery(original, sql, parameters, column.get(), isTime);
        } else if (column.isPresent() && sql.usesLastValue()) {
            query = new JdbcQuery(original, sql.withLastValue(lowest(isTime)), parameters, column.get(), isTime);
            input.note(
                    DIFFERS,
                    "It computes with :sql_last_value, which could now skip rows, so that has its first value. The source"
                            + " still reads only rows whose " + column.get() + " is new.",
                    STATEMENT);
        } else {
            JdbcStatement every = sql.withLastValue(lowest(isTime)).withConstantColumn(NO_COLUMN);
            query = new JdbcQuery(original, every, parameters, NO_COLUMN, false);
            input.note(
                    DIFFERS,
                    "It has no column to follow, so each run reads every row. To read only changes, select a column such"
                            + " as updated_at, make it the source's tracking.column and remove pass.interval.ms.",
                    STATEMENT);
        }
        if (sql.readsTheClock()) {
            input.note(DIFFERS, "The source's session is in UTC, and so are NOW() and its like.", STATEMENT);
        }
        query.requireWhole(sql);
        return query;
    }

    boolean isTracked() {
        return !trackingColumn.equals(NO_COLUMN);
    }

    /** Logstash applied a journal's rows in order, so the last one of a key decided. The source takes one for each key. */
    JdbcQuery latestRowOfEach(Collection<String> keyColumns) {
        return new JdbcQuery(
                original, sql.latestRowOfEach(keyColumns, trackingColumn), parameters, trackingColumn, tracksTime);
    }

    void setOn(ConnectorDraft source) {
        source.set("statement", sql.text()).set("tracking.column", trackingColumn);
        if (!parameters.isEmpty()) {
            source.set("statement.parameters", parameters.toString().replace("${", "$\\u007b"));
        }
    }

    private void requireWhole(JdbcStatement unwrapped) {
        for (String name : SqlText.parameterNames(unwrapped.withoutLimit().text())) {
            if (!name.equalsIgnoreCase("sql_last_value") && !parameters.has(name)) {
                throw new NotImportableException(
                        "Its statement uses :" + name + ", which is not among its parameters.");
            }
        }
    }

    /** Logstash's first {@code :sql_last_value}. */
    private static String lowest(boolean isTime) {
        return isTime ? "'1970-01-01 00:00:00'" : "0";
    }

    private static String statement(ConfigSection input, Path config) {
        if (input.has("statement") == input.has("statement_filepath")) {
            throw input.spot().failure("jdbc needs either statement or statement_filepath.");
        }
        ConfigNode statement = input.take("statement_filepath")
                .<ConfigNode>map(path -> {
                    Path file = ImportFiles.require(path.text(), config, path.spot());
                    input.note(DIFFERS, "The source holds a copy of " + file + ".", "statement_filepath");
                    return new ConfigNode.Scalar(path.spot(), ImportFiles.read(file), false);
                })
                .orElseGet(() -> input.require("statement"));
        return statement.text();
    }

    private static JdbcStatement bound(JdbcStatement sql, ConfigSection input, ObjectNode parameters) {
        input.note(NOT_NEEDED, "The source always binds parameters.", "prepared_statement_name");
        if (!input.flag("use_prepared_statements", false)) {
            return sql;
        }
        List<ConfigNode> values = input.take("prepared_statement_bind_values")
                .map(ConfigNode::list)
                .orElse(List.of());
        return sql.withNamedParameters(index -> {
            if (index >= values.size()) {
                throw input.spot().failure("The statement has more ? than prepared_statement_bind_values has values.");
            } else if (values.get(index).text().equals(":sql_last_value")) {
                return ":sql_last_value";
            }
            put(parameters, "bound_" + (index + 1), values.get(index));
            return ":bound_" + (index + 1);
        });
    }

    private static JdbcStatement unbounded(JdbcStatement sql, ConfigSection input) {
        JdbcStatement unlimited = sql.withoutLimit();
        if (!unlimited.equals(sql)) {
            input.note(DIFFERS, "Its LIMIT is left out, since the source pages by itself.", STATEMENT);
        }
        JdbcStatement open = unlimited.withoutUpperBound();
        if (!open.equals(unlimited)) {
            input.note(DIFFERS, "Its test against NOW() is left out, since the source looks back instead.", STATEMENT);
        }
        return open;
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
