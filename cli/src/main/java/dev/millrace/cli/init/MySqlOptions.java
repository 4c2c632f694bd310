package dev.millrace.cli.init;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.Questions;
import dev.millrace.source.api.ServerSurvey;
import dev.millrace.source.api.SurveyedTable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin that finds out how to log in to MySQL, and which database is meant. */
final class MySqlOptions {
    private static final String PASSWORD = "MILLRACE_MYSQL_PASSWORD";
    private static final String EXAMPLE = "user@host:3306/database";

    @Option(
            names = "--mysql",
            paramLabel = "ADDRESS",
            description = "As " + EXAMPLE + ". The password is in " + PASSWORD + ".")
    private String given = "";

    @Option(
            names = "--mysql-ca",
            paramLabel = "FILE",
            description = "Insist on TLS, with a certificate from this authority.")
    private @Nullable Path authority;

    /** {@code settings} are a source's, with the password itself. */
    record Database(Map<String, String> settings, String name, List<SurveyedTable> tables) {}

    boolean isGiven() {
        return !given.isBlank();
    }

    Database survey(Questions questions) {
        if (!isGiven() && !questions.canAsk()) {
            throw new CommandException("Give the database, as in --mysql " + EXAMPLE + ".");
        }
        ServerAddress address = ServerAddress.parse(
                isGiven() ? given : questions.ask("MySQL's address", "localhost:3306"), "mysql|mariadb", EXAMPLE);
        Map<String, String> settings = settings(address, questions);
        try (ServerSurvey server = new ServerSurvey(withPrefix(settings))) {
            requireLogin(server, settings);
            String name = database(server, ServerAddress.decoded(address.path()), questions);
            return new Database(settings, name, server.tables(name));
        }
    }

    private Map<String, String> settings(ServerAddress address, Questions questions) {
        if (address.user().isEmpty() && !questions.canAsk()) {
            throw new CommandException("Give the user too, as in --mysql " + EXAMPLE + ".");
        }
        String user = address.user().isEmpty() ? questions.ask("MySQL user", "millrace") : address.user();
        String password = address.password().isEmpty() ? System.getenv(PASSWORD) : address.password();
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("database.hostname", address.host());
        settings.put("database.port", address.port().isEmpty() ? "3306" : address.port());
        settings.put("database.user", user);
        settings.put("database.password", password == null ? questions.askSecret("Password of " + user) : password);
        if (authority != null) {
            settings.put("database.ssl.mode", "verify_ca");
            settings.put("database.ssl.truststore", AuthorityFile.setting(authority, "--mysql-ca"));
        }
        return settings;
    }

    private static Map<String, String> withPrefix(Map<String, String> settings) {
        Map<String, String> complete = new HashMap<>(settings);
        complete.put("topic.prefix", "survey");
        return complete;
    }

    private static void requireLogin(ServerSurvey server, Map<String, String> settings) {
        Map<String, String> problems = server.loginProblems();
        String message = String.join(" ", problems.values());
        if (problems.containsKey("database.user") || problems.containsKey("database.password")) {
            String account = SurveyedTable.quote(settings.getOrDefault("database.user", "")) + "@`%`";
            String cause = settings.getOrDefault("database.password", "").isEmpty()
                    ? "MySQL refuses " + settings.get("database.user") + " without a password. Put it in " + PASSWORD
                            + "."
                    : message.replace("database.user", "the user in --mysql").replace("database.password", PASSWORD);
            throw new CommandException(cause
                    + " To create the user, run: CREATE USER " + account + " IDENTIFIED BY 'a password';"
                    + " GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + account + ";");
        } else if (!problems.isEmpty()) {
            throw new CommandException(message);
        }
    }

    private static String database(ServerSurvey server, String named, Questions questions) {
        List<String> visible = server.databases();
        String name = named;
        if (name.isEmpty() && !visible.isEmpty()) {
            name = visible.size() == 1
                    ? visible.get(0)
                    : questions.ask("Database (" + String.join(", ", visible) + ")", "");
            if (name.isEmpty()) {
                throw new CommandException(
                        "End the address with one of these databases: /" + String.join(", /", visible));
            }
        }
        String wanted = name;
        return Names.find(wanted, visible)
                .orElseThrow(() -> new CommandException("The user sees no table"
                        + (wanted.isEmpty() ? "." : " in " + wanted + "." + Names.suggestion(wanted, visible))
                        + " If there are some, run: GRANT SELECT ON "
                        + (wanted.isEmpty() ? "*" : SurveyedTable.quote(wanted))
                        + ".* TO " + server.account() + ";"));
    }
}
