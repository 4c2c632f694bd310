package dev.millrace.cli.init;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.Questions;
import dev.millrace.sink.api.SinkContract;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin that finds out how to log in to the search cluster. */
final class SearchOptions {
    private static final String PASSWORD = "MILLRACE_SEARCH_PASSWORD";
    private static final String API_KEY = "MILLRACE_SEARCH_API_KEY";
    private static final String EXAMPLE = "https://user@host:9200";
    private static final String USERNAME = "connection.username";
    private static final String TRUSTSTORE = "elastic.https.ssl.truststore.location";

    @Option(
            names = "--search",
            paramLabel = "URL",
            description = "As " + EXAMPLE + ". The password is in " + PASSWORD + ", or an API key in " + API_KEY + ".")
    private String given = "";

    @Option(
            names = "--search-ca",
            paramLabel = "FILE",
            description = "The authority that has signed the cluster's certificate.")
    private @Nullable Path authority;

    /** Returns a sink's settings that the cluster accepts, with the secrets themselves. It asks for what the cluster misses. */
    Map<String, String> connect(Questions questions) {
        if (given.isBlank() && !questions.canAsk()) {
            throw new CommandException("Give the search cluster, as in --search http://localhost:9200.");
        }
        ServerAddress address = ServerAddress.parse(
                given.isBlank() ? questions.ask("Search cluster's address", "http://localhost:9200") : given,
                "https?",
                EXAMPLE);
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("connection.url", url(address));
        if (!address.user().isEmpty()) {
            logIn(address.user(), address.password(), settings, questions);
        } else if (System.getenv(API_KEY) != null) {
            settings.put("connection.api.key", System.getenv(API_KEY).strip());
        }
        if (authority != null) {
            trust(authority, settings);
        }
        Map<String, String> problems = problems(settings);
        if (problems.containsKey(TRUSTSTORE) && authority == null && questions.canAsk()) {
            trust(
                    Path.of(questions.ask("File of the authority that has signed its certificate", "http_ca.crt")),
                    settings);
            problems = problems(settings);
        }
        if (problems.containsKey(USERNAME) && questions.canAsk()) {
            logIn(questions.ask("Search user", "elastic"), "", settings, questions);
            problems = problems(settings);
        }
        if (!problems.isEmpty()) {
            throw new CommandException("Cannot use " + url(address) + ". " + String.join(" ", problems.values())
                    + hint(problems.keySet()));
        }
        return settings;
    }

    /** A bare host name means the usual port, and a URL its scheme's. */
    private static String url(ServerAddress address) {
        if (!address.scheme().isEmpty()) {
            return address.toString();
        }
        return new ServerAddress(
                        "http",
                        "",
                        "",
                        address.host(),
                        address.port().isEmpty() ? "9200" : address.port(),
                        address.path())
                .toString();
    }

    private static void logIn(String user, String inAddress, Map<String, String> settings, Questions questions) {
        String password = inAddress.isEmpty() ? System.getenv(PASSWORD) : inAddress;
        settings.put(USERNAME, user);
        settings.put("connection.password", password == null ? questions.askSecret("Password of " + user) : password);
    }

    private static void trust(Path file, Map<String, String> settings) {
        settings.put(TRUSTSTORE, AuthorityFile.setting(file, "--search-ca"));
    }

    private static String hint(Set<String> blamed) {
        if (blamed.contains(TRUSTSTORE)) {
            return " This command takes that file as --search-ca.";
        }
        return blamed.contains("connection.url")
                ? ""
                : " This command takes the user as in " + EXAMPLE + " with the password from " + PASSWORD
                        + ", or a key from " + API_KEY + ".";
    }

    private static Map<String, String> problems(Map<String, String> settings) {
        return SinkContract.newConnector().validate(settings).configValues().stream()
                .filter(setting -> !setting.errorMessages().isEmpty())
                .collect(Collectors.toMap(
                        ConfigValue::name, setting -> setting.errorMessages().get(0)));
    }
}
