package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import dev.millrace.core.ParsedSettings;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.elasticsearch.SearchTls;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import picocli.CommandLine.Option;

/** A mixin for how to reach Connect. Passwords come from the environment, since arguments show in {@code ps}. */
public final class ConnectOptions {
    static final String PASSWORD = "MILLRACE_CONNECT_PASSWORD";
    private static final String STORE_PASSWORD = "MILLRACE_CONNECT_STORE_PASSWORD";
    private static final String TRUST = "MILLRACE_TRUST";
    private static final String USER_SETTING = "connection.username";
    private static final String PASSWORD_SETTING = "connection.password";
    private static final String KEYSTORE_SETTING = "elastic.https.ssl.keystore.location";

    @Option(names = "--connect", paramLabel = "URL", description = "A Connect worker, such as http://localhost:8083.")
    private String url = "";

    @Option(
            names = "--connect-user",
            paramLabel = "NAME",
            description = "For basic authentication, with the password in " + PASSWORD + ".")
    private String user = "";

    @Option(
            names = "--connect-truststore",
            paramLabel = "FILE",
            description = "The authorities to trust, as PEM, PKCS #12 or JKS.")
    private String truststore = "";

    @Option(
            names = "--connect-keystore",
            paramLabel = "FILE",
            description = "A client certificate and its key. A store's password is in " + STORE_PASSWORD + ".")
    private String keystore = "";

    @Option(
            names = "--trust",
            paramLabel = "FILE",
            description = "Your own connector file, or a folder of them. Only a deployed connector that equals its file"
                    + " gets this machine's secrets. Default: " + TRUST + ".")
    private List<Path> trusted = new ArrayList<>();

    /** Empty without {@code --connect}. */
    public Optional<ConnectClient> open() {
        if (url.isBlank()) {
            return Optional.empty();
        }
        Map<String, String> settings = new HashMap<>();
        settings.put(SearchConnection.URL, url.contains("://") ? url : "http://" + url.strip());
        if (!user.isBlank()) {
            settings.put(USER_SETTING, user);
            settings.put(PASSWORD_SETTING, System.getenv().getOrDefault(PASSWORD, ""));
        }
        Map.of(SearchTls.TRUSTSTORE, truststore, KEYSTORE_SETTING, keystore).forEach((setting, file) -> {
            settings.put(setting, file);
            if (!file.matches("(?i).*\\.(pem|crt|cer)")) {
                settings.put(
                        setting.replace("location", "password"), System.getenv().getOrDefault(STORE_PASSWORD, ""));
            }
        });
        String byDefault = System.getenv().getOrDefault(TRUST, "").strip();
        List<Path> files = trusted.isEmpty() && !byDefault.isEmpty() ? List.of(Path.of(byDefault)) : trusted;
        return Optional.of(new ConnectClient(connection(settings), new TrustedFiles(ConnectorFiles.read(files))));
    }

    public ConnectClient require() {
        return open().orElseThrow(
                        () -> new CommandException("Give a worker's address, as in --connect http://localhost:8083."));
    }

    static ConnectClient open(Map<String, String> settings) {
        return new ConnectClient(connection(settings), TrustedFiles.NONE);
    }

    static SearchConnection connectionTo(RunAccess run) {
        String identity = run.identity().toString();
        return connection(Map.of(
                SearchConnection.URL, run.connectUrl(), SearchTls.TRUSTSTORE, identity, KEYSTORE_SETTING, identity));
    }

    /** The sink's client speaks JSON over HTTP to anything, so its settings serve here under the options' names. */
    private static SearchConnection connection(Map<String, String> settings) {
        ParsedSettings problems = new ParsedSettings(SearchConnection.define(new ConfigDef()), settings);
        Optional<SearchConnection> connection = SearchConnection.parse(problems);
        try {
            problems.throwIfAny();
        } catch (ConfigException e) {
            throw new CommandException(
                    CommandException.describe(e)
                            .replace(SearchConnection.URL, "--connect")
                            .replace(USER_SETTING, "--connect-user")
                            .replace(PASSWORD_SETTING, PASSWORD)
                            .replace(SearchTls.TRUSTSTORE, "--connect-truststore")
                            .replace(KEYSTORE_SETTING, "--connect-keystore")
                            .replace("The worker cannot", "Cannot")
                            .replace(" Put the file on every worker.", ""),
                    e);
        }
        return connection.orElseThrow();
    }
}
