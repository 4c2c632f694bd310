package dev.millrace.cli.migrate.logstash;

import static dev.millrace.cli.migrate.model.ImportReport.Sort.DIFFERS;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_CARRIED;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_NEEDED;

import dev.millrace.cli.migrate.model.ConfigSection;
import dev.millrace.cli.migrate.model.ConnectorDraft;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How an elasticsearch output reaches its cluster, as the sink's settings. */
record OutputConnection(ConfigSection output, LogstashVariables variables, ConnectorDraft sink) {
    private static final Pattern HOST =
            Pattern.compile("(?i)(https?://)?(?:([^:@/]*+):([^/]*)@)?(\\[[^]]++]|[^:/@]++)(:\\d++)?(/.*)?");
    private static final String SSL = "elastic.https.ssl.";

    void set() {
        output.text("cloud_id").ifPresentOrElse(id -> sink.set("connection.cloud.id", id), this::setHosts);
        output.text("cloud_auth")
                .map(pair -> pair.split(":", 2))
                .filter(pair -> pair.length == 2)
                .ifPresent(pair -> sink.set("connection.username", pair[0]).set("connection.password", pair[1]));
        output.text("user").ifPresent(user -> sink.set("connection.username", user));
        secret("connection.password", "password");
        secret("connection.api.key", "api_key");
        setCertificates();
        output.take("timeout")
                .ifPresent(seconds -> sink.set(
                        "read.timeout.ms", seconds.number().movePointRight(3).longValue()));
        boolean byLevel = output.take("compression_level")
                .filter(level -> level.number().signum() > 0)
                .isPresent();
        if (output.flag("http_compression", false) || byLevel) {
            sink.set("connection.compression", true);
        }
        output.note(
                NOT_NEEDED,
                "The sink has its own bulks, connections and retries.",
                "flush_size",
                "idle_flush_time",
                "pool_max",
                "pool_max_per_route",
                "resurrect_delay",
                "retry_on_conflict",
                "retry_initial_interval",
                "retry_max_interval",
                "validate_after_inactivity",
                "healthcheck_path");
        output.note(
                DIFFERS,
                "The sink uses only the hosts that are listed.",
                "sniffing",
                "sniffing_delay",
                "sniffing_path");
    }

    private void setHosts() {
        boolean secure =
                output.text("ssl_enabled", "ssl").filter(Boolean::parseBoolean).isPresent();
        String path = output.text("path")
                .map(given -> "/" + given.replaceFirst("^/", ""))
                .orElse("");
        String listed = String.join(" ", output.texts("hosts")).strip();
        List<String> urls = new ArrayList<>();
        for (String text : (listed.isEmpty() ? "127.0.0.1" : listed).split("[\\s,]+", -1)) {
            Matcher host = HOST.matcher(text);
            if (!host.matches()) {
                throw output.require("hosts").spot().failure("Expected hosts such as http://localhost:9200.");
            }
            if (host.group(2) != null) {
                sink.set("connection.username", JdbcUrl.decoded(host.group(2)))
                        .set("connection.password", JdbcUrl.decoded(host.group(3)));
            }
            urls.add((secure ? "https://" : Objects.toString(host.group(1), "http://"))
                    + host.group(4)
                    + Objects.toString(host.group(5), ":9200")
                    + (path.isEmpty() ? Objects.toString(host.group(6), "") : path).replaceFirst("/$", ""));
        }
        sink.set("connection.url", String.join(",", urls));
    }

    private void setCertificates() {
        List<String> authorities = output.texts("ssl_certificate_authorities");
        Optional<String> store = output.text("ssl_truststore_path", "truststore", "cacert");
        authorities.stream().findFirst().or(() -> store).ifPresent(path -> sink.set(SSL + "truststore.location", path));
        if (authorities.size() > 1) {
            output.note(
                    NOT_CARRIED,
                    "The sink takes one file, and has the first. Join them.",
                    "ssl_certificate_authorities");
        }
        output.text("ssl_keystore_path", "keystore").ifPresent(path -> sink.set(SSL + "keystore.location", path));
        secret(SSL + "truststore.password", "truststore_password", "ssl_truststore_password");
        secret(SSL + "keystore.password", "keystore_password", "ssl_keystore_password");
        output.note(NOT_NEEDED, "The sink sees a store's type.", "ssl_truststore_type", "ssl_keystore_type");
        output.note(
                NOT_CARRIED,
                "Put certificate and key into one PEM file, and name it in the sink's " + SSL + "keystore.location.",
                "ssl_certificate",
                "ssl_key");
        String[] checks = {"ssl_verification_mode", "ssl_certificate_verification"};
        if (output.text(checks).filter(mode -> mode.matches("(?i)none|false")).isPresent()) {
            output.note(
                    NOT_CARRIED,
                    "The sink always checks the certificate. Name its authority in " + SSL + "truststore.location.",
                    checks);
        }
    }

    private void secret(String setting, String... keys) {
        for (String key : keys) {
            variables.secret(output, key).ifPresent(secret -> sink.set(setting, secret));
        }
    }
}
