package dev.millrace.source.select;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Fills one query block from the library's outline of it. */
final class QueryBlockReader {
    private final QueryTree tree;
    private final QueryBlock block;
    private final TokenizedSql sql;
    private final @Nullable CteScope ctes;

    /** The opening parentheses of the block's derived tables, which are no subqueries of an expression. */
    private final Set<Integer> derivedTables = new HashSet<>();

    QueryBlockReader(QueryTree tree, QueryBlock block, @Nullable CteScope ctes) {
        this.tree = tree;
        this.block = block;
        this.ctes = ctes;
        sql = block.span.sql();
    }

    void read(PlainSelect select) {
        if (select.getFromItem() != null) {
            block.items.addAll(joined(select.getFromItem(), select.getJoins()));
        }
        if (select.getWhere() != null) {
            addCondition(select.getWhere(), block.items, true);
        }
        SqlSpan list = block.span.startingAt(SqlOutline.firstItem(sql, block.span.from()));
        int end = list.find(at -> sql.key(at).matches("FROM|WHERE") || sql.isLateClause(at));
        List<SqlSpan> items = list.endingAt(end).items();
        if (items.size() != select.getSelectItems().size() - 1 || items.stream().anyMatch(SqlSpan::isEmpty)) {
            throw block.span.refusal("This select list cannot be read. Check its syntax.");
        }
        for (int i = 0; i < items.size(); i++) {
            Alias alias = select.getSelectItem(i + 1).getAlias();
            int name = alias == null ? items.get(i).to() : SqlOutline.position(alias.getName());
            SqlSpan expression = items.get(i).endingAt(sql.key(name - 1).equals("AS") ? name - 1 : name);
            block.selected.add(new QueryBlock.Selected(expression, alias == null ? null : sql.name(name)));
            addSubqueries(expression);
        }
        addClause(list.startingAt(end));
    }

    void addClause(SqlSpan clause) {
        block.clauses.add(clause);
        addSubqueries(clause);
    }

    private void addSubqueries(SqlSpan span) {
        for (int at : span.ownPositions()) {
            if (sql.isSubquery(at) && !derivedTables.contains(at)) {
                DerivedTable subquery = new DerivedTable("", List.of());
                subquery.branches.addAll(tree.branches(block.rewrite, sql.inside(at), block, ctes));
                block.subqueries.put(at, subquery);
            } else if (sql.key(at + 1).equals(".") && sql.key(at + 3).equals(".") && isView(at + 2)) {
                // A view has become a derived table, whose columns take no database's name.
                block.rewrite.replace(new SqlSpan(sql, at, at + 2), unused -> "");
            }
        }
    }

    private boolean isView(int alias) {
        for (QueryBlock scope = block; scope != null; scope = scope.outer) {
            if (scope.items.stream()
                    .anyMatch(item -> item instanceof DerivedTable && item.alias.equals(sql.name(alias)))) {
                return true;
            }
        }
        return false;
    }

    /** Reads a list of joins, and returns their items. A comma binds less tightly than JOIN. */
    private List<FromItem> joined(net.sf.jsqlparser.statement.select.FromItem first, @Nullable List<Join> given) {
        List<Join> joins = Objects.requireNonNullElse(given, List.of());
        // The library does not show the nesting in "a LEFT JOIN b JOIN c ON x ON y", so nothing is concluded from it.
        boolean isClear = joins.stream()
                .allMatch(join -> join.getOnExpressions().size() <= 1 && (hasCondition(join) || !isOuter(join)));
        List<FromItem> all = new ArrayList<>();
        List<FromItem> left = item(first);
        for (Join join : joins) {
            List<FromItem> right = item(join.getFromItem());
            if (join.isSimple()) {
                all.addAll(left);
                left = right;
            } else if (!isClear) {
                left = concat(left, right);
                left.stream()
                        .skip(joins.stream().anyMatch(Join::isRight) ? 0 : 1)
                        .forEach(item -> item.isOptional = true);
                addUsing(join, left, left, List.of());
            } else {
                left = join.isRight() ? join(join, right, left) : join(join, left, right);
            }
        }
        return concat(all, left);
    }

    private List<FromItem> join(Join join, List<FromItem> preserved, List<FromItem> other) {
        List<FromItem> both = concat(preserved, other);
        List<FromItem> filtered = isOuter(join) ? other : both;
        join.getOnExpressions().forEach(on -> addCondition(on, filtered, false));
        addUsing(join, preserved, other, filtered);
        other.forEach(item -> item.isOptional |= isOuter(join));
        return both;
    }

    private void addUsing(Join join, List<FromItem> first, List<FromItem> second, List<FromItem> filtered) {
        List<String> names = join.getUsingColumns().stream()
                .map(column -> sql.name(SqlOutline.position(column.getColumnName())))
                .toList();
        if (join.isNatural() || !names.isEmpty()) {
            block.usingJoins.add(new QueryBlock.UsingJoin(first, second, names, filtered));
        }
    }

    private void addCondition(Expression condition, List<FromItem> filtered, boolean isWhere) {
        List<FromItem> optional =
                filtered.stream().filter(item -> item.isOptional).toList();
        block.conditions.add(new QueryBlock.Condition(condition, filtered, optional, isWhere));
    }

    private List<FromItem> item(net.sf.jsqlparser.statement.select.FromItem from) {
        Alias alias = from.getAlias();
        String name = alias == null ? null : QueryTree.aliasOf(sql, alias);
        if (from instanceof ParenthesedFromItem nested) {
            return joined(nested.getFromItem(), nested.getJoins());
        } else if (from instanceof Table table) {
            int at = SqlOutline.position(table.getName());
            if (sql.key(at).equals("DUAL") || sql.key(at + 1).equals("(")) {
                return List.of(new DerivedTable(Objects.requireNonNullElse(name, ""), List.of()));
            }
            return List.of(tree.named(block, new SqlSpan(sql, at, sql.endOfName(at)), name, ctes));
        }
        int open = QueryTree.positionOf((Select) from);
        if (alias == null) {
            throw sql.refusal(open, "Give this derived table an alias.");
        }
        derivedTables.add(open);
        DerivedTable derived = new DerivedTable(QueryTree.aliasOf(sql, alias), QueryTree.columnsOf(sql, alias));
        QueryBlock outer = from instanceof LateralSubSelect ? block : block.outer;
        derived.branches.addAll(tree.branches(block.rewrite, sql.inside(open), outer, ctes));
        return List.of(derived);
    }

    private static boolean isOuter(Join join) {
        return join.isLeft() || join.isRight();
    }

    private static boolean hasCondition(Join join) {
        return join.isNatural()
                || !join.getOnExpressions().isEmpty()
                || !join.getUsingColumns().isEmpty();
    }

    private static List<FromItem> concat(List<FromItem> first, List<FromItem> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
