package dev.millrace.source.poll;

import dev.millrace.core.SettingException;
import dev.millrace.source.TableFilter;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.Fingerprint;
import dev.millrace.source.mysql.table.QueryDescriber;
import dev.millrace.source.mysql.table.QueryLeakCheck;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.mysql.table.TableCatalog;
import dev.millrace.source.mysql.table.TrackedTable;
import dev.millrace.source.mysql.table.TrackedTable.Choice;
import dev.millrace.source.poll.engine.PageReader;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table, a view or a statement as it is defined now, checked to be fit for polling by {@code column}.
 *
 * @param viewSql a view's own SELECT. It is empty for anything else, and for a user without SHOW VIEW.
 */
record PolledRelation(
        TrackedTable tracked,
        TrackingType type,
        @Nullable UserStatement statement,
        String column,
        boolean indexed,
        String viewSql) {
    static PolledRelation ofTable(ReadSession session, CapturedTable table, List<String> trackingColumns)
            throws SQLException {
        Choice choice =
                choose(table, trackingColumns, TableFilter.TABLES, ", or leave the table out with table.exclude.list");
        return of(table, choice, TrackedTable.isIndexed(session.connection(), table, choice), null, "");
    }

    static PolledRelation ofStatement(ReadSession session, UserStatement statement, List<String> trackingColumns)
            throws SQLException {
        if (statement.keyColumns().isEmpty()) {
            throw new SettingException(
                    ColumnSettings.KEY_COLUMNS,
                    "%s is a view, so it has no key. Name the columns that identify a row in %s, as in %s:id."
                            .formatted(statement.id(), ColumnSettings.KEY_COLUMNS, statement.id()));
        }
        String viewSql = viewSql(session, statement);
        CapturedTable table = describe(session, statement);
        for (String column : statement.keyColumns()) {
            if (table.columnNames().stream().noneMatch(column::equalsIgnoreCase)) {
                throw new SettingException(
                        statement.keySetting(), statement.subject() + " gives no column " + column + ".");
            }
        }
        Choice choice = choose(table, trackingColumns, statement.isView() ? TableFilter.TABLES : UserStatement.SQL, "");
        QueryLeakCheck leaks = new QueryLeakCheck(describer(session, statement), table, choice.column());
        if (statement.isView()) {
            leaks.checkView(viewSql);
        } else {
            leaks.checkStatement(statement.query().sql(), statement.values(0));
        }
        PolledRelation polled = of(table, choice, false, statement, viewSql);
        for (String column : statement.query().comparedWithClock()) {
            if (polled.isWallTime(column)
                    && !TrackingClock.isUtc(session.connection(), polled.tracked.datetimeZone())) {
                throw new SettingException(
                        UserStatement.SQL,
                        "It compares " + column
                                + " with the session's clock, which is in UTC while that column is not, so rows would be missed. Leave the condition out, as looking back catches late rows, or compare with CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone).");
            }
        }
        return polled;
    }

    /** A column that the statement does not give is taken to be like its tracking column. */
    private boolean isWallTime(String column) {
        return TrackedTable.firstOf(table(), List.of(column))
                .map(found -> TrackingType.of(found.dataType()))
                .orElse(Optional.of(type))
                .filter(kind -> kind == TrackingType.DATETIME || kind == TrackingType.DATE)
                .isPresent();
    }

    static CapturedTable describe(ReadSession session, UserStatement statement) throws SQLException {
        QueryDescriber describer = describer(session, statement);
        return statement.isView()
                ? describer.describeView(statement.keyColumns())
                : describer.describe(statement.query().sql(), statement.values(0), statement.keyColumns());
    }

    /** Whether the statement or the view still gives what it gave when it was described. */
    boolean isCurrent(ReadSession session) throws SQLException {
        return statement == null
                || (describe(session, statement).fingerprint() == table().fingerprint()
                        && viewSql(session, statement).equals(viewSql));
    }

    private static QueryDescriber describer(ReadSession session, UserStatement statement) throws SQLException {
        session.connection().setCatalog(statement.id().db());
        return new QueryDescriber(session.connection(), session.catalog(), statement.id());
    }

    private static String viewSql(ReadSession session, UserStatement statement) throws SQLException {
        return statement.isView() ? TableCatalog.viewSql(session.connection(), statement.id()) : "";
    }

    CapturedTable table() {
        return tracked.table();
    }

    String identity() {
        String query = statement == null ? "" : " " + statement.query().sql() + statement.values(0);
        long rows = Fingerprint.of(table().schemaFingerprint() + " " + column + query + viewSql);
        return Long.toHexString(rows) + PageReader.BEFORE_TRANSFORMS + Long.toHexString(table().fingerprint());
    }

    /** Says what makes a table's polls slow, and the remedy. */
    Optional<String> warning() {
        TableId id = table().id();
        String warning =
                "%s has no ascending index on %s alone, so each poll reads all of it. Run: ALTER TABLE %s ADD INDEX (%s);"
                        .formatted(id, column, id.quoted(), TableId.quote(column));
        return indexed || statement != null ? Optional.empty() : Optional.of(warning);
    }

    private static PolledRelation of(
            CapturedTable table, Choice choice, boolean indexed, @Nullable UserStatement statement, String viewSql) {
        TrackingType type = TrackingType.of(choice.dataType())
                .orElseThrow(() -> new SettingException(
                        MySqlPollSettings.TRACKING_COLUMN,
                        "%s.%s is a %s. Name a TIMESTAMP, DATETIME, DATE, integer or DECIMAL."
                                .formatted(table.id(), choice.column(), choice.dataType())));
        return new PolledRelation(
                TrackedTable.of(table, choice, indexed), type, statement, choice.column(), indexed, viewSql);
    }

    private static Choice choose(
            CapturedTable table, List<String> trackingColumns, String chosenBy, String otherRemedy) {
        String problem = table.problem();
        if (problem != null) {
            throw new SettingException(chosenBy, problem);
        }
        return TrackedTable.firstOf(table, trackingColumns)
                .orElseThrow(() -> new SettingException(
                        MySqlPollSettings.TRACKING_COLUMN,
                        "%s has no column %s. Add one of its columns to this list%s."
                                .formatted(table.id(), String.join(" or ", trackingColumns), otherRemedy)));
    }
}
