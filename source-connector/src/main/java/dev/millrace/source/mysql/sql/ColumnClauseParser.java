package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.sql.ColumnClause.Action;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one column's definition, from its type to its end. */
final class ColumnClauseParser {
    /** Attributes that compute the column's values, or change the key. */
    private static final Set<String> HARMFUL =
            Set.of("NOT", "SERIAL", "AS", "GENERATED", "PRIMARY", "KEY", "VERSIONING");

    private final TokenCursor sql;
    private final StringBuilder charset = new StringBuilder();
    private @Nullable String after;
    private boolean saysNull;
    private boolean saysNotNull;
    private boolean hasDefault;
    private boolean autoIncrement;
    private boolean isHarmful;

    ColumnClauseParser(TokenCursor sql) {
        this.sql = sql;
    }

    /** Returns empty if the definition alone shows that old rows may get new values. */
    Optional<ColumnClause> read(Action action, String name) {
        isHarmful = HARMFUL.contains(sql.key());
        boolean isTimestamp = sql.at("TIMESTAMP");
        DeclaredType type = DeclaredType.read(sql);
        while (!TableElementParser.atEnd(sql)) {
            attribute();
        }
        // Without explicit_defaults_for_timestamp, a bare TIMESTAMP is NOT NULL. In any mode it takes NULL for now.
        boolean takesNoNull = saysNotNull || autoIncrement || (isTimestamp && !saysNull);
        boolean fillsNulls = takesNoNull && (isTimestamp || autoIncrement || !sql.isStrict());
        if (isHarmful || (action != Action.MODIFY && (takesNoNull || hasDefault))) {
            return Optional.empty();
        }
        return Optional.of(new ColumnClause(
                action, name, type, charset.toString(), !saysNotNull, fillsNulls, autoIncrement, after));
    }

    private void attribute() {
        if (sql.accept("AFTER")) {
            after = sql.name();
        } else if (sql.accept("FIRST")) {
            after = "";
        } else if (sql.accept("NOT", "NULL")) {
            saysNotNull = true;
        } else if (sql.accept("DEFAULT", "NULL") || sql.accept("NULL")) {
            saysNull = true;
        } else if (sql.accept("DEFAULT")) {
            hasDefault = true;
        } else if (sql.accept("AUTO_INCREMENT")) {
            autoIncrement = true;
        } else if (sql.accept("CHARACTER", "SET") || sql.accept("CHAR", "SET") || sql.acceptAny("CHARSET", "COLLATE")) {
            charset.append(' ').append(sql.takeText().toUpperCase(Locale.ROOT));
        } else if (sql.atAny("BINARY", "ASCII", "UNICODE", "BYTE")) {
            charset.append(" +").append(sql.take());
        } else if (!sql.accept("UNIQUE", "KEY") && !sql.accept("SET", "NULL")) {
            isHarmful |= HARMFUL.contains(sql.skip());
        }
    }
}
