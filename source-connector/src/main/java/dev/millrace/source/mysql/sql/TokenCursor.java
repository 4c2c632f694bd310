package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Steps through a statement's tokens. A method that misses what it expects throws {@link UnexpectedSqlException}. */
public final class TokenCursor {
    /** The bits of STRICT_TRANS_TABLES and STRICT_ALL_TABLES. */
    static final long STRICT = 3L << 21;

    private final SqlTokenizer tokenizer;
    private final String defaultDb;
    private final List<SqlToken> ahead = new ArrayList<>();
    private boolean isStrict;

    public TokenCursor(String sql, String defaultDb, long sqlMode) {
        this.tokenizer = new SqlTokenizer(sql, sqlMode);
        this.defaultDb = defaultDb;
        isStrict = (sqlMode & STRICT) != 0;
    }

    /** Whether the statement fails where it would otherwise adjust a value. */
    boolean isStrict() {
        return isStrict;
    }

    /** Steps over the settings that MariaDB lets a statement have, among which may be its own sql_mode. */
    void skipOwnSettings() {
        while (accept("SET", "STATEMENT")) {
            skipPast("FOR");
            isStrict = false;
        }
    }

    /** At the end of a stored program's statement, steps to the next one. Returns false if there is none. */
    boolean nextStatement() {
        ahead.clear();
        return tokenizer.skipSemicolon();
    }

    boolean atName() {
        return peek(0).kind() == Kind.WORD || peek(0).kind() == Kind.QUOTED_NAME;
    }

    public boolean atEnd() {
        return peek(0).kind() == Kind.END;
    }

    /** Returns the next keyword or symbol, or "" if something else is next. */
    String key() {
        return peek(0).key();
    }

    /** Whether these keywords or symbols are next, in this order. */
    public boolean at(String... keys) {
        for (int i = 0; i < keys.length; i++) {
            if (!peek(i).key().equals(keys[i])) {
                return false;
            }
        }
        return true;
    }

    boolean atAny(String... keys) {
        return List.of(keys).contains(key());
    }

    /** Steps over these keywords or symbols if all are next. */
    public boolean accept(String... keys) {
        boolean found = at(keys);
        if (found) {
            ahead.subList(0, keys.length).clear();
        }
        return found;
    }

    public boolean acceptAny(String... keys) {
        return atAny(keys) && accept(key());
    }

    public void expect(String... keys) {
        if (!accept(keys)) {
            throw new UnexpectedSqlException();
        }
    }

    /** Steps over any run of these keywords. */
    void skipAll(Set<String> keys) {
        while (keys.contains(key())) {
            take();
        }
    }

    /** Steps over one token and returns its key. */
    String take() {
        if (atEnd()) {
            throw new UnexpectedSqlException();
        }
        return ahead.remove(0).key();
    }

    /** Steps over one token and returns its text, without any quotes. */
    String takeText() {
        SqlToken token = peek(0);
        take();
        return tokenizer.text(token);
    }

    /** Steps over one token, or over a whole group in parentheses, and returns the first key. */
    String skip() {
        String first = take();
        for (int depth = first.equals("(") ? 1 : 0; depth > 0; ) {
            String key = take();
            depth += key.equals("(") ? 1 : key.equals(")") ? -1 : 0;
        }
        return first;
    }

    /** Steps to just after the next such keyword outside parentheses. */
    void skipPast(String key) {
        while (!accept(key)) {
            skip();
        }
    }

    /** Steps over MariaDB's limit on waiting for a table's lock. */
    void skipLockWait() {
        if (accept("WAIT")) {
            take();
        }
        accept("NOWAIT");
    }

    /** Reads one or more items with commas between them. */
    <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    public String name() {
        return text(peek(0).kind() == Kind.QUOTED_NAME ? Kind.QUOTED_NAME : Kind.WORD);
    }

    String string() {
        return text(Kind.STRING);
    }

    TableId table() {
        accept("."); // Older servers read .t as t.
        String first = name();
        if (accept(".")) {
            return new TableId(first, name());
        }
        if (defaultDb.isEmpty()) {
            throw new UnexpectedSqlException();
        }
        return new TableId(defaultDb, first);
    }

    private String text(Kind kind) {
        if (peek(0).kind() != kind) {
            throw new UnexpectedSqlException();
        }
        return tokenizer.text(ahead.remove(0));
    }

    private SqlToken peek(int distance) {
        while (ahead.size() <= distance) {
            ahead.add(tokenizer.next());
        }
        return ahead.get(distance);
    }
}
