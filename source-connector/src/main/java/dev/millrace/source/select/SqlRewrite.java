package dev.millrace.source.select;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.RootCondition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One use of a statement, a view or a CTE, with the edits that turn its text into what the server runs. */
final class SqlRewrite {
    final SqlSpan span;
    final TokenizedSql sql;
    final Shard shard;

    /** The database of the tables that are named without one. It may be "". */
    final String database;

    private final Map<Integer, List<Edit>> before = new HashMap<>();
    private final Map<Integer, List<Edit>> after = new HashMap<>();
    private final Map<Integer, Edit> replacements = new HashMap<>();
    private final Map<Integer, String> aliases = new HashMap<>();
    private final Map<Integer, SqlRewrite> inlined = new HashMap<>();
    private final Set<String> editsMade = new HashSet<>();
    private final BitSet replaced = new BitSet();
    private final BitSet removed = new BitSet();

    /** Text to insert, which may depend on the roots that are being read. */
    interface Edit {
        String text(Rendering rendering);
    }

    /**
     * What one rendering of the statement is for.
     *
     * @param skipped tokens to leave out, so that the server describes a part of an expression in place of the whole
     */
    record Rendering(RootCondition roots, List<SqlSpan> skipped) {}

    SqlRewrite(SqlSpan span, Shard shard, String database) {
        this.span = span;
        sql = span.sql();
        this.shard = shard;
        this.database = database;
    }

    /** A CTE that is named twice is read twice, but its text must be edited once. */
    boolean isFirstEdit(String purpose, int position) {
        return editsMade.add(purpose + position);
    }

    /** Puts a query in the place of its name, so that conditions on the roots can go into it. Returns that use of it. */
    SqlRewrite inline(SqlSpan name, SqlRewrite query, String alias) {
        SqlRewrite use = inlined.computeIfAbsent(name.from(), unused -> query);
        replace(name, rendering -> '(' + use.render(rendering) + ')' + alias);
        return use;
    }

    /** The alias stays even where the end of its expression is skipped. */
    void insertAlias(SqlSpan expression, String alias) {
        aliases.put(expression.to(), " AS " + alias + ' ');
    }

    void insertBefore(int position, Edit edit) {
        before.computeIfAbsent(position, unused -> new ArrayList<>()).add(edit);
    }

    void insertAfter(int position, Edit edit) {
        after.computeIfAbsent(position, unused -> new ArrayList<>()).add(edit);
    }

    /** Leaves out the tokens, with any edits among them. */
    void remove(SqlSpan part) {
        removed.set(part.from(), part.to());
    }

    void replace(SqlSpan part, Edit edit) {
        replaced.set(part.from(), part.to());
        replacements.put(part.from(), edit);
    }

    @SuppressWarnings("ReferenceEquality") // A span belongs to one statement or view.
    String render(Rendering rendering) {
        BitSet skipped = (BitSet) removed.clone();
        rendering.skipped.stream()
                .filter(part -> part.sql() == sql)
                .forEach(part -> skipped.set(part.from(), part.to()));
        StringBuilder text = new StringBuilder();
        for (int at = span.from(); at < span.to(); at++) {
            text.append(at > 0 && removed.get(at - 1) ? "" : aliases.getOrDefault(at, ""))
                    .append(sql.gapBefore(at));
            if (skipped.get(at)) {
                text.append(' ');
                continue;
            }
            before.getOrDefault(at, List.of()).forEach(edit -> text.append(edit.text(rendering)));
            Edit replacement = replacements.get(at);
            text.append(replacement != null ? replacement.text(rendering) : replaced.get(at) ? "" : token(at));
            after.getOrDefault(at, List.of()).forEach(edit -> text.append(edit.text(rendering)));
        }
        // The line break ends a comment on the last line.
        return text.append(sql.gapBefore(span.to())).append('\n').toString();
    }

    /** A shard's value comes from a table's name, which may hold any character, so it is always quoted. */
    private String token(int at) {
        String written = sql.text(at, at + 1);
        if (!written.contains("${")) {
            return written;
        } else if (sql.isString(at)) {
            return shard.fill(written, value -> value.replaceAll("['\"\\\\]", "\\\\$0"));
        }
        return TableId.quote(shard.fill(sql.name(at)));
    }
}
