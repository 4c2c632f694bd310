package dev.millrace.source.select;

import dev.millrace.source.mysql.connection.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** A statement's query blocks and tables, down into its CTEs and views. Building it needs no table's columns. */
final class QueryTree {
    /** CTEs that each name the one before twice would otherwise take all memory. */
    private static final int MAX_BLOCKS = 2_000;

    private static final int MAX_LEVELS = 200;

    final SqlRewrite rewrite;
    final QueryBlock top;
    final List<QueryBlock> blocks = new ArrayList<>();
    final List<BaseTable> tables = new ArrayList<>();

    private final Function<TableId, @Nullable TokenizedSql> views;
    private int level;

    /** {@code views} gives a view's query, and null for a name that is no view's. */
    QueryTree(SqlRewrite rewrite, Function<TableId, @Nullable TokenizedSql> views) {
        this.rewrite = rewrite;
        this.views = views;
        top = branches(rewrite, rewrite.sql.all(), null, null).get(0);
    }

    static String aliasOf(TokenizedSql sql, Alias alias) {
        return sql.name(SqlOutline.position(alias.getName()));
    }

    /** Returns the column list after an alias, or no names. */
    static List<String> columnsOf(TokenizedSql sql, Alias alias) {
        int open = SqlOutline.position(alias.getName()) + 1;
        return sql.key(open).equals("(")
                ? sql.inside(open).items().stream()
                        .map(name -> sql.name(name.from()))
                        .toList()
                : List.of();
    }

    /** Returns the position of a query's SELECT, or of its opening parenthesis if it has one. */
    static int positionOf(Select select) {
        if (select instanceof ParenthesedSelect wrapped) {
            return positionOf(wrapped.getSelect());
        } else if (select instanceof PlainSelect plain) {
            return SqlOutline.position(plain.getSelectItem(0).toString());
        }
        throw new InvalidSelectException("One of its queries has no SELECT. Check its syntax.");
    }

    /** Reads a query into one block for each of its SELECTs. */
    List<QueryBlock> branches(
            SqlRewrite source, SqlSpan query, @Nullable QueryBlock outer, @Nullable CteScope visible) {
        TokenizedSql sql = query.sql();
        if (sql.key(query.from()).equals("VALUES")) {
            return valueRows(query);
        } else if (blocks.size() > MAX_BLOCKS || ++level > MAX_LEVELS) {
            throw query.refusal("With its views and CTEs it has more than %d queries or %d levels. Simplify it."
                    .formatted(MAX_BLOCKS, MAX_LEVELS));
        }
        Select select = SqlOutline.ofQuery(query);
        CteScope ctes = visible;
        for (WithItem<?> item : Objects.requireNonNullElse(select.getWithItemsList(), List.<WithItem<?>>of())) {
            ctes = new CteScope(source, item, sql.key(query.from() + 1).equals("RECURSIVE"), outer, ctes);
        }
        List<QueryBlock> branches = new ArrayList<>();
        for (Select branch : select instanceof SetOperationList union ? union.getSelects() : List.of(select)) {
            int start = positionOf(branch);
            SqlSpan rest = query.startingAt(start);
            SqlSpan own = rest.endingAt(rest.find(at -> TokenizedSql.SET_OPERATORS.contains(sql.key(at))));
            if (branch instanceof PlainSelect plain) {
                QueryBlock block = new QueryBlock(source, own, outer);
                blocks.add(block);
                new QueryBlockReader(this, block, ctes).read(plain);
                branches.add(block);
            } else {
                for (QueryBlock block : branches(source, sql.inside(start), outer, ctes)) {
                    new QueryBlockReader(this, block, ctes).addClause(own.startingAt(sql.next(start)));
                    branches.add(block);
                }
            }
        }
        if (query.find(sql::isLimit) < query.to()) {
            branches.forEach(block -> block.isLimited = true);
        }
        level--;
        return branches;
    }

    /** Returns the CTE, the view or the table that a name in a FROM clause stands for. */
    FromItem named(QueryBlock block, SqlSpan name, @Nullable String givenAlias, @Nullable CteScope ctes) {
        SqlRewrite source = block.rewrite;
        List<String> parts = name.nameParts();
        if (parts.isEmpty() || parts.size() > 2) {
            throw name.refusal("This is no table's name.");
        }
        String last = parts.get(parts.size() - 1);
        String alias = givenAlias == null ? last : givenAlias;
        String aliasClause = givenAlias == null ? " AS " + TableId.quote(source.shard.fill(last)) : "";
        for (CteScope cte = ctes; cte != null && parts.size() == 1; cte = cte.earlier) {
            if (cte.name.equalsIgnoreCase(last)) {
                return expand(source, name, cte, alias, aliasClause);
            }
        }
        TableId id = source.shard.fill(new TableId(parts.size() == 2 ? parts.get(0) : source.database, last));
        if (id.db().isEmpty()) {
            throw name.refusal("Write db." + last + ", or name the database in the setting documents.<name>.database.");
        }

        TokenizedSql query = views.apply(id);
        if (query == null) {
            BaseTable table = new BaseTable(alias, id, block);
            tables.add(table);
            // If the name was typed in the wrong letter case, the columns that it qualifies need it as an alias.
            table.whenDefined = actual -> {
                String written = actual.quoted() + (actual.equals(id) ? "" : aliasClause);
                source.replace(name, unused -> written);
            };
            return table;
        }
        SqlRewrite view = source.inline(name, new SqlRewrite(query.all(), Shard.NONE, id.db()), aliasClause);
        DerivedTable derived = new DerivedTable(alias, List.of());
        derived.view = id;
        derived.branches.addAll(branches(view, query.all(), null, null));
        return derived;
    }

    private DerivedTable expand(SqlRewrite source, SqlSpan name, CteScope cte, String alias, String aliasClause) {
        DerivedTable derived = new DerivedTable(alias, cte.columns);
        if (cte.expanding != null) {
            cte.expanding.isRecursive = true;
        } else {
            cte.expanding = cte.mayRecurse ? derived : null;
            SqlRewrite use = cte.needsCopyFor(source, name)
                    ? source.inline(name, new SqlRewrite(cte.query, source.shard, source.database), aliasClause)
                    : cte.declaredIn;
            derived.branches.addAll(branches(use, cte.query, cte.outer, cte.mayRecurse ? cte : cte.earlier));
            cte.expanding = null;
        }
        return derived;
    }

    /** The columns in VALUES would not be followed, so it may hold constants only. */
    private static List<QueryBlock> valueRows(SqlSpan query) {
        TokenizedSql sql = query.sql();
        for (int at = query.from() + 1; at < query.to(); at++) {
            if (!new SqlSpan(sql, at, sql.endOfOperand(at)).nameParts().isEmpty()
                    && !sql.key(at - 1).equals(".")) {
                throw sql.refusal(
                        at, "VALUES may hold only constants here. Write its rows as SELECTs with UNION ALL between.");
            }
        }
        return List.of();
    }
}
