package dev.millrace.source.mysql.sql;

import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises the SQL whose result can change while no row does. */
public final class Nondeterminism {
    private static final Pattern WORD =
            Pattern.compile("CURRENT_(DATE|TIME|TIMESTAMP|USER|ROLE)|LOCALTIME(STAMP)?|UTC_(DATE|TIME|TIMESTAMP)");
    private static final Set<String> FUNCTIONS = Set.of(
            "NOW",
            "CURDATE",
            "CURTIME",
            "SYSDATE",
            "RAND",
            "RANDOM_BYTES",
            "UUID",
            "UUID_SHORT",
            "UUID_V4",
            "UUID_V7",
            "SYS_GUID",
            "USER",
            "SESSION_USER",
            "SYSTEM_USER",
            "CONNECTION_ID",
            "VERSION",
            "LAST_INSERT_ID",
            "FOUND_ROWS",
            "ROW_COUNT",
            "ROWNUM",
            "NEXTVAL",
            "LASTVAL",
            "SETVAL",
            "SLEEP",
            "BENCHMARK",
            "LOAD_FILE",
            "GET_LOCK",
            "RELEASE_LOCK",
            "RELEASE_ALL_LOCKS",
            "IS_FREE_LOCK",
            "IS_USED_LOCK");

    private Nondeterminism() {}

    /** Names such a function or variable if one begins at this position among the tokens' keys, or returns null. */
    public static @Nullable String at(IntFunction<String> keys, int position) {
        String key = keys.apply(position);
        boolean isCall = keys.apply(position + 1).equals("(");
        if (key.equals("@")) {
            return "@, a variable,";
        } else if (key.equals("VALUE") && keys.apply(position + 1).equals("FOR")) {
            return "a sequence";
        }
        boolean isClock =
                key.equals("UNIX_TIMESTAMP") && keys.apply(position + 2).equals(")");
        return WORD.matcher(key).matches() || (isCall && (isClock || FUNCTIONS.contains(key))) ? key : null;
    }
}
