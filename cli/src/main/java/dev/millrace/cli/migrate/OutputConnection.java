package dev.millrace.cli.migrate;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns an elasticsearch output's hosts, login and TLS settings into those of the sink. */
record OutputConnection(ConfigSection section, EnvironmentVariables variables, ConnectorDraft sink) {
    private static final Pattern HOST =
            Pattern.compile("(?i)(https?://)?(?:([^:@/]*+):([^/]*)@)?(\\[[^]]++]|[^:/@]++)(:\\d++)?(/.*)?");
    private static final String SSL = "elastic.https.ssl.";

    void set() {
        section.text("cloud_id").ifPresentOrElse(id -> sink.set("connection.cloud.id", id), this::setHosts);
        section.text("cloud_auth")
                .map(pair -> pair.split(":", 2))
                .filter(pair -> pair.length == 2)
                .ifPresent(pair -> sink.set("connection.username", pair[0]).set("connection.password", pair[1]));
        sink.setIfPresent("connection.username", section.text("user"));
        secret("connection.password", "password");
        secret("connection.api.key", "api_key");
        setCertificates();
        Optional<BigDecimal> seconds = section.take("timeout").map(ConfigNode::number);
        sink.setIfPresent(
                "read.timeout.ms", seconds.map(time -> time.movePointRight(3).longValue()));
        BigDecimal level =
                section.take("compression_level").map(ConfigNode::number).orElse(BigDecimal.ZERO);
        if (section.flag("http_compression", false) || level.signum() > 0) {
            sink.set("connection.compression", true);
        }
    }

    private void setHosts() {
        boolean secure =
                section.text("ssl_enabled", "ssl").filter(Boolean::parseBoolean).isPresent();
        String path = section.text("path")
                .map(given -> "/" + given.replaceFirst("^/", ""))
                .orElse("");
        String listed = String.join(" ", section.texts("hosts")).strip();
        List<String> urls = new ArrayList<>();
        for (String text : (listed.isEmpty() ? "127.0.0.1" : listed).split("[\\s,]+", -1)) {
            Matcher host = HOST.matcher(text);
            if (!host.matches()) {
                throw section.require("hosts").failure("Expected hosts such as http://localhost:9200.");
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
        List<String> authorities = section.texts("ssl_certificate_authorities");
        Optional<String> store = section.text("ssl_truststore_path", "truststore", "cacert");
        sink.setIfPresent(
                SSL + "truststore.location", authorities.stream().findFirst().or(() -> store));
        if (authorities.size() > 1) {
            section.noteNotCarried(
                    "The sink takes one file, and has the first. Join them.", "ssl_certificate_authorities");
        }
        sink.setIfPresent(SSL + "keystore.location", section.text("ssl_keystore_path", "keystore"));
        secret(SSL + "truststore.password", "truststore_password", "ssl_truststore_password");
        secret(SSL + "keystore.password", "keystore_password", "ssl_keystore_password");

        String[] checks = {"ssl_verification_mode", "ssl_certificate_verification"};
        if (section.text(checks).filter(mode -> mode.matches("(?i)none|false")).isPresent()) {
            section.noteNotCarried(
                    "The sink always checks the certificate. Name its authority in " + SSL + "truststore.location.",
                    checks);
        }
    }

    private void secret(String setting, String... keys) {
        for (String key : keys) {
            sink.setIfPresent(setting, variables.secret(section, key));
        }
    }
}
