package dev.millrace.source.select;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * Has JSqlParser find the structure of a query: its CTEs, unions, joins, aliases and conditions.
 *
 * <p>The library serves many dialects, and refuses or misreads some valid MySQL, such as a column named {@code full}
 * or {@code ||} for OR. So it gets an outline, in which each name, literal, function call and subquery is {@code n} and
 * the position of its first token: {@code SELECT n0, n1 FROM n5 n6 WHERE n8 = n12}. A query's first item is the position
 * of its SELECT. The server always gets the user's own text.
 */
final class SqlOutline {
    private static final Set<String> MODIFIERS = Set.of(
            "ALL",
            "DISTINCT",
            "DISTINCTROW",
            "HIGH_PRIORITY",
            "STRAIGHT_JOIN",
            "SQL_SMALL_RESULT",
            "SQL_BIG_RESULT",
            "SQL_BUFFER_RESULT",
            "SQL_CACHE",
            "SQL_NO_CACHE");
    private static final Set<String> KEYWORDS = Set.of(
            "WITH",
            "RECURSIVE",
            "AS",
            "FROM",
            "JOIN",
            "INNER",
            "OUTER",
            "CROSS",
            "NATURAL",
            "LATERAL",
            "ON",
            "USING",
            "WHERE",
            "AND",
            "OR",
            "XOR",
            "NOT",
            "IS",
            "LIKE",
            "BETWEEN",
            "IN",
            "(",
            ",");
    private static final Pattern SYMBOLS = Pattern.compile("->>?|<=>|<<|>>|[<>!]=|<>|\\|\\||&&|.");
    private static final Pattern UNIT =
            Pattern.compile("(MICROSECOND|SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|QUARTER|YEAR)(_\\w+)?");

    private static final Pattern COMPARISON = Pattern.compile("[<>=!]+|IS|IN|LIKE");
    private static final Pattern BEFORE_CONDITION = Pattern.compile("SELECT .*|,|ON|WHERE|AND|OR|XOR");

    /** No other operator than a comparison means anything to us, so all of them are written as this one. */
    private static final String ARITHMETIC = "%";

    private final SqlSpan span;
    private final TokenizedSql sql;
    private final StringBuilder outline = new StringBuilder();

    /** The position that each line of the outline stands for. */
    private final List<Integer> lines = new ArrayList<>();

    /** For each open parenthesis, where in the outline its current condition begins. */
    private final Deque<Integer> conditionStarts = new ArrayDeque<>(List.of(0));

    /** The starts of the conditions that have a comparison already. */
    private final Set<Integer> compared = new HashSet<>();

    private boolean afterOperand;
    private int openIntervals;

    private SqlOutline(SqlSpan span) {
        this.span = span;
        sql = span.sql();
        for (int at = span.from(); at < span.to(); ) {
            at = write(at);
        }
    }

    static Select ofQuery(SqlSpan query) {
        return query.sql().outlines.computeIfAbsent(query.from(), unused -> {
            SqlOutline outline = new SqlOutline(query);
            try {
                return (Select) outline.parser().Statement();
            } catch (ParseException e) {
                int line = e.currentToken == null ? 1 : e.currentToken.next.beginLine;
                throw query.sql()
                        .refusal(
                                outline.lines.get(Math.max(0, Math.min(line, outline.lines.size()) - 1)),
                                "The statement cannot be read from here on. Check its syntax.");
            }
        });
    }

    /** Returns null for an expression that the library cannot read. */
    static @Nullable Expression ofExpression(SqlSpan expression) {
        try {
            return new SqlOutline(expression).parser().Expression();
        } catch (ParseException e) {
            return null;
        }
    }

    /** Returns the position that a name in an outline stands for. */
    static int position(String name) {
        if (!name.matches("n\\d+")) { // Some dialect takes this keyword for a name.
            throw new InvalidSelectException("A name or a value is missing near " + name + ". Check its syntax.");
        }
        return Integer.parseInt(name.substring(1));
    }

    /** Returns the name, literal, call or subquery that is this whole expression, or else an empty span. */
    static SqlSpan operand(TokenizedSql sql, Expression expression) {
        if (unwrapped(expression) instanceof Column name) {
            int at = position(name.getColumnName());
            return new SqlSpan(sql, at, sql.endOfOperand(at));
        } else if (unwrapped(expression) instanceof ParenthesedSelect subquery) {
            int open = QueryTree.positionOf(subquery);
            return new SqlSpan(sql, open, sql.next(open));
        }
        return new SqlSpan(sql, 0, 0);
    }

    static Expression unwrapped(Expression expression) {
        Expression inner = expression;
        while (inner instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
            inner = list.get(0);
        }
        return inner;
    }

    /** Returns the position of the first item after the SELECT at this position. */
    static int firstItem(TokenizedSql sql, int select) {
        return sql.all().startingAt(select + 1).find(at -> !MODIFIERS.contains(sql.key(at)));
    }

    private CCJSqlParser parser() {
        return CCJSqlParserUtil.newParser(outline + " ").withAllowComplexParsing(true);
    }

    /** Writes what begins at this position, and returns the position after it. */
    private int write(int at) {
        String key = sql.key(at);
        int ignoredUntil = endOfIgnored(at);
        if (ignoredUntil > at) {
            return ignoredUntil;
        } else if (key.equals("SELECT")) {
            return put(at, "SELECT n" + at + ",", false, firstItem(sql, at));
        } else if (TokenizedSql.SET_OPERATORS.contains(key)) {
            return put(at, "UNION", false, at + (sql.key(at + 1).matches("ALL|DISTINCT") ? 2 : 1));
        } else if (key.equals("(") && sql.key(at - 1).equals("IN")) {
            return put(at, "(n" + at + ")", true, sql.next(at));
        } else if (sql.isSubquery(at)) {
            return put(at, "(SELECT n" + at + ")", true, sql.next(at));
        } else if (key.equals(")") || (key.matches("NULL|TRUE|FALSE|UNKNOWN") && followsIs(at))) {
            return put(at, key.replace("UNKNOWN", "NULL"), true, at + 1);
        } else if (KEYWORDS.contains(key)
                || (key.matches("LEFT|RIGHT") && !sql.key(at + 1).equals("("))) {
            return put(at, key, false, at + 1);
        } else if (key.matches("REGEXP|RLIKE")) {
            return put(at, "LIKE", false, at + 1);
        } else if (sql.isSymbol(at) && !key.equals(".") && (afterOperand || !key.equals("*"))) {
            return writeSymbols(at);
        }
        String operator = afterOperand ? infix(at) : key.matches("BINARY|INTERVAL") ? "0 " + ARITHMETIC : "";
        openIntervals += key.equals("INTERVAL") ? 1 : 0;
        return operator.isEmpty()
                ? put(at, "n" + at, true, sql.endOfOperand(at))
                : put(at, operator, false, at + (key.equals("MEMBER") ? 2 : 1));
    }

    /** Returns the position after any words here that say nothing about tables and conditions. */
    private int endOfIgnored(int at) {
        String key = sql.key(at);
        SqlSpan rest = span.startingAt(at);
        if (sql.isLateClause(at)) {
            return rest.find(later -> TokenizedSql.SET_OPERATORS.contains(sql.key(later)));
        } else if (key.matches("USE|FORCE|IGNORE|PARTITION")) {
            return sql.next(rest.find("("));
        } else if (afterOperand && openIntervals > 0 && UNIT.matcher(key).matches()) {
            openIntervals--;
            return at + 1;
        }
        return key.equals("SOUNDS") && afterOperand && sql.key(at + 1).equals("LIKE") ? at + 1 : at;
    }

    private boolean followsIs(int at) {
        return sql.key(sql.key(at - 1).equals("NOT") ? at - 2 : at - 1).equals("IS");
    }

    private String infix(int at) {
        return switch (sql.key(at)) {
            case "DIV", "MOD", "COLLATE", "ESCAPE" -> ARITHMETIC;
            case "STRAIGHT_JOIN" -> "JOIN";
            case "MEMBER" -> sql.key(at + 1).equals("OF") ? "LIKE" : "";
            default -> "";
        };
    }

    private int writeSymbols(int at) {
        Matcher longest = SYMBOLS.matcher(sql.text(at, Math.min(at + 3, span.to())));
        String symbols = longest.lookingAt() ? longest.group() : "";
        String operator =
                switch (symbols) {
                    case "=", "<=>", "<", ">", "<=", ">=", "<>", "!=" -> symbols;
                    case "||" -> "OR";
                    case "&&" -> "AND";
                    default -> afterOperand ? ARITHMETIC : "0 " + ARITHMETIC;
                };
        return put(at, operator, false, at + symbols.length());
    }

    private int put(int at, String text, boolean isOperand, int next) {
        int start = conditionStarts.element();
        if (COMPARISON.matcher(text).matches() && !compared.add(start)) {
            outline.insert(start, '(').append(')'); // The library cannot compare a comparison, as in a = b IS TRUE.
        }
        outline.append(text).append('\n');
        if (text.equals(")") || BEFORE_CONDITION.matcher(text).matches()) {
            conditionStarts.pop();
        }
        if (text.equals("(") || BEFORE_CONDITION.matcher(text).matches()) {
            conditionStarts.push(outline.length());
        }
        lines.add(at);
        afterOperand = isOperand;
        return next;
    }
}
