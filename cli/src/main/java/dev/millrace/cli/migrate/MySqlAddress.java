package dev.millrace.cli.migrate;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A MySQL server's {@code host:port}. */
record MySqlAddress(String host, String port) {
    private static final Pattern FORM = Pattern.compile("(?:\\[([\\w:.%]+)]|([\\w.-]*))(?::(\\d{1,5}))?");

    static Optional<MySqlAddress> parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        String host = parts.group(1) == null ? parts.group(2) : parts.group(1);
        return Optional.of(new MySqlAddress(
                host.isEmpty() ? "localhost" : host, Objects.requireNonNullElse(parts.group(3), "3306")));
    }

    void setOn(ConnectorDraft source) {
        source.set("database.hostname", host).set("database.port", port);
    }
}
