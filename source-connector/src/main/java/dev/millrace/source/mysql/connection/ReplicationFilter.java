package dev.millrace.source.mysql.connection;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The replicate-* options of one replication channel, evaluated for row events in the server's own order.
 *
 * @param options the channel's row of SHOW REPLICA STATUS, or MariaDB's variables, which have the same names
 */
record ReplicationFilter(ServerInfo server, ResultRow options) {
    private static final String DO_DB = "replicate_do_db";
    private static final String IGNORE_DB = "replicate_ignore_db";
    private static final String DO_TABLE = "replicate_do_table";
    private static final String IGNORE_TABLE = "replicate_ignore_table";
    private static final String WILD_DO_TABLE = "replicate_wild_do_table";
    private static final String WILD_IGNORE_TABLE = "replicate_wild_ignore_table";
    private static final String REWRITE_DB = "replicate_rewrite_db";

    private static final Pattern LIKE_TOKEN = Pattern.compile("\\\\?.", Pattern.DOTALL);

    /** The channel's name, which is empty for the default one. */
    String channel() {
        return options.get(server.mariaDb() ? "Connection_name" : "Channel_Name");
    }

    /** Returns the option that keeps this channel from applying the table's changes, if there is one. */
    Optional<String> optionThatDrops(TableId table) {
        if (isRewrittenAway(table.db())) {
            return Optional.of(REWRITE_DB);
        }
        if (isSet(DO_DB) ? !listsDatabase(DO_DB, table) : listsDatabase(IGNORE_DB, table)) {
            return Optional.of(isSet(DO_DB) ? DO_DB : IGNORE_DB);
        }
        if (listsTable(DO_TABLE, table)) {
            return Optional.empty();
        }
        if (listsTable(IGNORE_TABLE, table)) {
            return Optional.of(IGNORE_TABLE);
        }
        if (matches(WILD_DO_TABLE, table)) {
            return Optional.empty();
        }
        if (matches(WILD_IGNORE_TABLE, table)) {
            return Optional.of(WILD_IGNORE_TABLE);
        }
        return isSet(DO_TABLE)
                ? Optional.of(DO_TABLE)
                : Optional.of(WILD_DO_TABLE).filter(this::isSet);
    }

    /** Whether the channel applies the table because an option names it, and not just for want of filters. */
    boolean asksFor(TableId table) {
        return (isSet(DO_DB) || isSet(DO_TABLE) || isSet(WILD_DO_TABLE))
                && optionThatDrops(table).isEmpty();
    }

    /** A database that another one is rewritten to still gets changes. */
    private boolean isRewrittenAway(String db) {
        // MySQL lists the rules as (a,b),(c,d), and MariaDB as a->b,c->d.
        String[] names = options.get(REWRITE_DB).replaceAll("^\\(|\\)$", "").split("\\),\\(|->|,", -1);
        boolean away = false;
        for (int i = 0; i + 1 < names.length; i += 2) {
            if (server.fold(names[i + 1]).equals(server.fold(db))) {
                return false;
            }
            away |= server.fold(names[i]).equals(server.fold(db));
        }
        return away;
    }

    private boolean isSet(String option) {
        return !options.get(option).isEmpty();
    }

    private boolean listsDatabase(String option, TableId table) {
        return BinlogChecks.lists(server, options.get(option), table.db());
    }

    private boolean listsTable(String option, TableId table) {
        return matcherOf(".*," + Pattern.quote(table.db() + '.' + table.table()) + ",.*")
                .test(',' + options.get(option) + ',');
    }

    private boolean matches(String option, TableId table) {
        return isSet(option)
                && Arrays.stream(options.get(option).split(","))
                        .anyMatch(like -> matcherOf(regexOf(like)).test(table.db() + '.' + table.table()));
    }

    /** MariaDB ignores letter case in its table filters even where its tables' names do not. */
    private Predicate<String> matcherOf(String regex) {
        int letterCase = server.foldsNames() || server.mariaDb() ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0;
        return Pattern.compile(regex, Pattern.DOTALL | letterCase).asMatchPredicate();
    }

    private static String regexOf(String like) {
        return LIKE_TOKEN
                .matcher(like)
                .results()
                .map(MatchResult::group)
                .map(token -> switch (token) {
                    case "%" -> ".*";
                    case "_" -> ".";
                    default -> Pattern.quote(token.replaceFirst("^\\\\(?=.)", ""));
                })
                .collect(Collectors.joining());
    }
}
