package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** A mixin for how to reach Connect. Passwords come from the environment, since arguments show in {@code ps}. */
public final class ConnectOptions {
    static final String PASSWORD = "MILLRACE_CONNECT_PASSWORD";
    static final String STORE_PASSWORD = "MILLRACE_CONNECT_STORE_PASSWORD";
    private static final String TRUST = "MILLRACE_TRUST";

    @Option(
            names = "--connect",
            paramLabel = "URL",
            description = "A Connect worker, such as http://localhost:8083. Your own run needs none.")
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

    /** Returns no client if {@code --connect} is not given. */
    public Optional<ConnectClient> open() {
        return url.isBlank() ? Optional.empty() : Optional.of(open(url.strip()));
    }

    /** Without {@code --connect}, returns a client for the user's own run if one is up. */
    public Optional<ConnectClient> openOrOwnRun() {
        return open().or(() -> LocalRuns.address(Path.of(""), Path.of(System.getProperty("user.home")))
                .map(this::open));
    }

    private ConnectClient open(String given) {
        String address = given.contains("://") ? given : "http://" + given;
        String login =
                user.isBlank() ? "" : user.strip() + ":" + System.getenv().getOrDefault(PASSWORD, "");
        String storePassword = System.getenv().getOrDefault(STORE_PASSWORD, "");
        ConnectHttp http = new ConnectHttp(address, login, truststore.strip(), keystore.strip(), storePassword);
        String byDefault = System.getenv().getOrDefault(TRUST, "").strip();
        List<Path> files = trusted.isEmpty() && !byDefault.isEmpty() ? List.of(Path.of(byDefault)) : trusted;
        return new ConnectClient(http, new TrustedFiles(ConnectorFiles.readAsWritten(files)));
    }

    public ConnectClient require() {
        return openOrOwnRun()
                .orElseThrow(
                        () -> new CommandException(
                                "No millrace run of yours was found. Give a worker's address, as in --connect http://localhost:8083."));
    }
}
