package dev.millrace.source.select;

import dev.millrace.source.mysql.connection.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import org.jspecify.annotations.Nullable;

/** One SELECT with its own FROM clause, and the meaning of the names in it. Names resolve once the tables are defined. */
final class QueryBlock {
    final SqlRewrite rewrite;
    final SqlSpan span;

    /** The block whose columns this one may refer to, or null. */
    final @Nullable QueryBlock outer;

    /** The preserved side of an outer join comes first, also that of a RIGHT JOIN. */
    final List<FromItem> items = new ArrayList<>();

    final List<Selected> selected = new ArrayList<>();
    final List<Condition> conditions = new ArrayList<>();
    final List<UsingJoin> usingJoins = new ArrayList<>();

    /** All that follows the select list. */
    final List<SqlSpan> clauses = new ArrayList<>();

    /** The subqueries in expressions, by their opening parentheses. */
    final Map<Integer, DerivedTable> subqueries = new HashMap<>();

    /** Whether a LIMIT applies to the block's rows. */
    boolean isLimited;

    private @Nullable List<SelectOutput> outputs;
    private @Nullable BlockGrouping grouping;

    /** An item of the select list. {@code alias} is null if it has none. */
    record Selected(SqlSpan expression, @Nullable String alias) {}

    /**
     * A WHERE or an ON.
     *
     * @param filtered the items whose rows make no difference if they fail it
     * @param optional the items that an outer join may have set to NULL before it is tested
     */
    record Condition(Expression expression, List<FromItem> filtered, List<FromItem> optional, boolean isWhere) {}

    /** A join by USING, or a NATURAL one if it lists no columns. {@code filtered} is as in {@link Condition}. */
    record UsingJoin(List<FromItem> first, List<FromItem> second, List<String> listed, List<FromItem> filtered) {
        List<String> columns() {
            return !listed.isEmpty()
                    ? listed
                    : first.stream()
                            .flatMap(item -> item.columnNames().stream())
                            .filter(name -> !among(second, name).isEmpty())
                            .toList();
        }
    }

    QueryBlock(SqlRewrite rewrite, SqlSpan span, @Nullable QueryBlock outer) {
        this.rewrite = rewrite;
        this.span = span;
        this.outer = outer;
    }

    static boolean isStar(SqlSpan expression) {
        return expression.sql().key(expression.to() - 1).equals("*");
    }

    static List<ColumnRef> among(List<FromItem> items, String column) {
        return items.stream()
                .filter(item -> item.has(column))
                .map(item -> new ColumnRef(item, column))
                .toList();
    }

    boolean hasStar() {
        return selected.stream().map(Selected::expression).anyMatch(QueryBlock::isStar);
    }

    /** Returns the clause that begins with this keyword, without the keyword. It is empty if there is none. */
    SqlSpan lateClause(String keyword) {
        TokenizedSql sql = span.sql();
        int start = span.find(at -> sql.key(at).equals(keyword) && sql.isLateClause(at));
        SqlSpan rest = span.startingAt(start + (sql.key(start + 1).equals("BY") ? 2 : 1));
        return rest.endingAt(rest.find(sql::isLateClause));
    }

    BlockGrouping grouping() {
        if (grouping == null) {
            grouping = new BlockGrouping(this);
        }
        return grouping;
    }

    /** Lists the result's columns. Their positions are right only if the block has no star. */
    List<SelectOutput> outputs() {
        if (outputs == null) {
            outputs = selected.stream().flatMap(this::outputsOf).toList();
        }
        return outputs;
    }

    Optional<SelectOutput> output(String name) {
        return outputs().stream()
                .filter(output -> output.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Returns the column that an expression is, or empty if it is something else or in doubt. */
    Optional<ColumnRef> column(SqlSpan expression) {
        List<String> parts = expression.unwrapped().nameParts();
        for (QueryBlock scope = this; scope != null && !parts.isEmpty(); scope = scope.outer) {
            List<ColumnRef> found = scope.candidates(parts);
            if (found.size() == 1 || (!found.isEmpty() && parts.size() == 1 && scope.merges(parts.get(0)))) {
                return Optional.of(found.get(0));
            } else if (!found.isEmpty() || scope.mayHaveUnknownColumn(parts)) {
                break;
            }
        }
        return Optional.empty();
    }

    /** Lists the columns that an expression names outside its subqueries. */
    Stream<ColumnRef> columnsIn(SqlSpan expression) {
        TokenizedSql sql = expression.sql();
        return IntStream.of(expression.ownPositions())
                .filter(at -> !sql.key(at - 1).equals("."))
                .mapToObj(at -> column(new SqlSpan(sql, at, sql.endOfName(at))))
                .flatMap(Optional::stream);
    }

    /** Writes a column of one of the block's items as SQL. */
    String written(ColumnRef column) {
        return TableId.quote(rewrite.shard.fill(column.item().alias)) + '.' + TableId.quote(column.name());
    }

    /** Lists the columns of this block's own items that a dotted name may mean. */
    List<ColumnRef> candidates(List<String> parts) {
        return among(itemsNamed(parts.subList(0, parts.size() - 1)), parts.get(parts.size() - 1));
    }

    private List<FromItem> itemsNamed(List<String> qualifier) {
        if (qualifier.isEmpty()) {
            return items;
        }
        String alias = qualifier.get(qualifier.size() - 1);
        String database = rewrite.shard.fill(qualifier.get(0));
        List<FromItem> named = new ArrayList<>(items);
        named.removeIf(item -> !item.alias.equalsIgnoreCase(alias)
                || (qualifier.size() > 1
                        && item instanceof BaseTable table
                        && !table.id.db().equalsIgnoreCase(database)));
        // Most servers tell the aliases o and O apart.
        if (named.size() > 1) {
            named.removeIf(item -> !item.alias.equals(alias));
        }
        return named;
    }

    private boolean merges(String column) {
        return usingJoins.stream().flatMap(join -> join.columns().stream()).anyMatch(column::equalsIgnoreCase);
    }

    private boolean mayHaveUnknownColumn(List<String> parts) {
        return itemsNamed(parts.subList(0, parts.size() - 1)).stream()
                .anyMatch(item -> parts.size() > 1 || item.columnNames().isEmpty());
    }

    private Stream<SelectOutput> outputsOf(Selected item) {
        SqlSpan expression = item.expression;
        if (isStar(expression)) {
            return itemsNamed(expression.endingAt(expression.to() - 2).nameParts()).stream()
                    .flatMap(from -> from.columnNames().stream()
                            .map(name -> new SelectOutput(this, name, expression, new ColumnRef(from, name))));
        }
        List<String> parts = expression.unwrapped().nameParts();
        String name =
                item.alias != null ? item.alias : parts.isEmpty() ? expression.text() : parts.get(parts.size() - 1);
        return Stream.of(
                new SelectOutput(this, name, expression, column(expression).orElse(null)));
    }
}
