package dev.millrace.source.select;

import dev.millrace.source.mysql.sql.SqlToken;
import dev.millrace.source.mysql.sql.SqlTokenizer;
import dev.millrace.source.mysql.sql.UnexpectedSqlException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import net.sf.jsqlparser.statement.select.Select;

/**
 * The tokens of a user's statement or of a view, addressed by their positions. Names are given as they are written, so
 * all shards share one.
 */
final class TokenizedSql {
    static final Set<String> SET_OPERATORS = Set.of("UNION", "EXCEPT", "INTERSECT");

    private static final int MAX_DEPTH = 200;
    private static final Set<String> BEFORE_OPERAND = Set.of("CASE", "WHEN", "THEN", "ELSE", "AND", "OR", "NOT");
    private static final Pattern BEFORE_STRING = Pattern.compile("[XBN]|DATE|TIME|TIMESTAMP|_\\w+");

    /** The library's outlines of this statement's queries, by their first tokens. */
    final Map<Integer, Select> outlines = new ConcurrentHashMap<>();

    private final String text;
    private final String owner;
    private final List<SqlToken> tokens = new ArrayList<>();

    /** For each opening parenthesis and each CASE, the position of the token that closes it. */
    private final Map<Integer, Integer> closers = new HashMap<>();

    /** {@code owner} follows a line and a column in messages, as in " of the view shop.sales". */
    TokenizedSql(String text, String owner) {
        this.text = text;
        this.owner = owner;
        SqlTokenizer tokenizer = new SqlTokenizer(Shard.asWords(text), 0);
        Deque<Integer> open = new ArrayDeque<>();
        try {
            do {
                tokens.add(tokenizer.next());
                match(open, tokens.size() - 1);
            } while (tokens.get(size()).kind() != SqlToken.Kind.END);
        } catch (UnexpectedSqlException e) {
            throw refusal(size(), "A quote or a comment that begins here or next is not closed.");
        }
        if (!open.isEmpty()) {
            throw refusal(open.peek(), "This " + key(open.peek()) + " is not closed.");
        }
    }

    /** The number of tokens before the first semicolon or the text's end. */
    int size() {
        return tokens.size() - 1;
    }

    SqlSpan all() {
        return new SqlSpan(this, 0, size());
    }

    /** Returns a bare word in upper case or a symbol, and "" for any other token or position. */
    String key(int at) {
        return at >= 0 && at < tokens.size() ? tokens.get(at).key() : "";
    }

    boolean isName(int at) {
        return is(at, SqlToken.Kind.WORD) || is(at, SqlToken.Kind.QUOTED_NAME);
    }

    boolean isString(int at) {
        return is(at, SqlToken.Kind.STRING);
    }

    boolean isSymbol(int at) {
        return is(at, SqlToken.Kind.SYMBOL);
    }

    /** Returns a name or a string without its quotes. Backslashes stay as they are. */
    String name(int at) {
        String written = text(at, at + 1);
        if (!is(at, SqlToken.Kind.QUOTED_NAME) && !isString(at)) {
            return written;
        }
        String quote = written.substring(0, 1);
        return written.substring(1, written.length() - 1).replace(quote + quote, quote);
    }

    /** Returns the tokens from one position up to another as they are written. */
    String text(int from, int to) {
        return text.substring(tokens.get(from).start(), tokens.get(to - 1).end());
    }

    /** Returns the spaces and comments between this token and the one before. */
    String gapBefore(int at) {
        return text.substring(
                at == 0 ? 0 : tokens.get(at - 1).end(), tokens.get(at).start());
    }

    /** Returns the text from the first semicolon on. */
    String remainder() {
        return text.substring(tokens.get(size()).start());
    }

    /** Returns the position after this token, or after the parentheses or the CASE that it opens. */
    int next(int at) {
        return closers.getOrDefault(at, at) + 1;
    }

    /** Returns what stands between this opening parenthesis and its closing one. */
    SqlSpan inside(int open) {
        return new SqlSpan(this, open + 1, next(open) - 1);
    }

    /** Whether a query in parentheses begins here. */
    boolean isSubquery(int at) {
        if (!key(at).equals("(")) {
            return false;
        } else if (key(at + 1).equals("(")) {
            int after = next(at + 1);
            return (SET_OPERATORS.contains(key(after)) || isLateClause(after)) && isSubquery(at + 1);
        }
        return Set.of("SELECT", "WITH").contains(key(at + 1)) || (key(at + 1) + key(at + 2)).equals("VALUESROW");
    }

    /** Whether one of the clauses that follow WHERE begins here. */
    boolean isLateClause(int at) {
        return switch (key(at)) {
            case "GROUP", "ORDER" -> key(at + 1).equals("BY") && !key(at - 1).equals("FOR");
            case "WINDOW" -> key(at + 2).equals("AS") && key(at + 3).equals("(");
            default -> key(at).equals("HAVING") || isLimit(at);
        };
    }

    boolean isLimit(int at) {
        return key(at).equals("LIMIT")
                || key(at).equals("FETCH")
                || (key(at).equals("OFFSET")
                        && key(at + 2).matches("ROWS?")
                        && key(at + 1).matches("\\d+"));
    }

    /** Returns the position after a dotted name such as {@code shop.orders.id} or {@code o.*}. A number is one too. */
    int endOfName(int at) {
        int end = key(at).equals(".") ? at : at + 1;
        while (key(end).equals(".") && (isName(end + 1) || key(end + 1).equals("*"))) {
            end += 2;
        }
        return key(end).equals(".") ? end + 1 : end;
    }

    /** Returns the position after the name, the literal, the function call or the CASE that begins here. */
    int endOfOperand(int at) {
        if (isString(at) || (isString(at + 1) && BEFORE_STRING.matcher(key(at)).matches())) {
            int end = at + 1;
            while (isString(end)) {
                end++;
            }
            return end;
        } else if (closers.containsKey(at)) {
            return next(at);
        }
        int end = endOfName(at);
        if (key(end).equals("(")) {
            end = next(end);
            end += key(end + 1).equals("NULLS") ? 2 : 0;
            if (key(end).equals("OVER")) {
                end = next(end + 1);
            }
        }
        return end;
    }

    /** Makes the error for a problem at this token. The message gives the cause and the remedy. */
    InvalidSelectException refusal(int at, String message) {
        int offset = at < 0 ? 0 : tokens.get(at).start();
        String before = text.substring(0, offset);
        long line = before.chars().filter(character -> character == '\n').count() + 1;
        int column = offset - before.lastIndexOf('\n');
        return new InvalidSelectException("At line " + line + ", column " + column + owner + ": " + message);
    }

    private boolean is(int at, SqlToken.Kind kind) {
        return at >= 0 && at < tokens.size() && tokens.get(at).kind() == kind;
    }

    private void match(Deque<Integer> open, int at) {
        String key = key(at);
        boolean inCase = !open.isEmpty() && key(open.peek()).equals("CASE");
        // END is not reserved, so where an operand is due it is the name of a column.
        boolean endsCase = key.equals("END")
                && inCase
                && (isSymbol(at - 1) ? key(at - 1).equals(")") : !BEFORE_OPERAND.contains(key(at - 1)));
        if (key.equals("(") || key.equals("CASE")) {
            open.push(at);
            if (open.size() > MAX_DEPTH) {
                throw refusal(at, "It nests more than " + MAX_DEPTH + " levels deep. Simplify it.");
            }
        } else if (key.equals(")") && (open.isEmpty() || inCase)) {
            throw inCase ? refusal(open.element(), "This CASE has no END.") : refusal(at, "This ) closes nothing.");
        } else if (key.equals(")") || endsCase) {
            closers.put(open.pop(), at);
        }
    }
}
