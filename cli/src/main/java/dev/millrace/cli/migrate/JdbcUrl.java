package dev.millrace.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A parsed JDBC connection string. The database is empty if the string names none. */
record JdbcUrl(MySqlAddress address, String database, ConfigSection properties) {
    private static final Pattern FORM =
            Pattern.compile("(?is)jdbc:(?:mysql|mariadb)(?::[a-z]++)?://([^/?]*+)(?:/([^?]*+))?(?:\\?(.*))?");

    static JdbcUrl of(ConfigSection input, String key, ImportReport report) {
        ConfigNode node = input.require(key);
        Matcher url = FORM.matcher(node.text().strip());
        if (!url.matches()) {
            throw new NotImportableException("Its connection string is not one for MySQL or MariaDB.");
        }
        String[] hosts = url.group(1).split(",", -1);
        if (hosts.length > 1) {
            input.noteNotCarried("The source takes one host, so it gets the first.", key);
        }
        MySqlAddress address = MySqlAddress.parse(hosts[0])
                .orElseThrow(() -> node.failure("Expected jdbc:mysql://host:port/database."));
        Map<String, ConfigNode> properties = new LinkedHashMap<>();
        for (String property : Objects.toString(url.group(3), "").split("&(amp;)?", -1)) {
            String[] pair = property.split("=", 2);
            if (pair.length == 2) {
                properties.put(pair[0].strip(), new ConfigNode.Scalar(node.position(), decoded(pair[1]), false));
            }
        }
        ConfigSection section =
                report.open(key, new ConfigNode.Table(node.position(), properties), UnaryOperator.identity());
        return new JdbcUrl(address, decoded(Objects.toString(url.group(2), "")), section);
    }

    /** Decodes percent escapes. A plus sign stays, as in GMT+8, and so does a percent sign that starts no escape. */
    static String decoded(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    Optional<String> zone() {
        return properties
                .text("connectionTimeZone", "serverTimezone")
                .filter(zone -> !zone.matches("(?i)local|server"));
    }

    void setOn(ConnectorDraft source) {
        address.setOn(source);
        boolean verifies = properties.flag("verifyServerCertificate", false);
        boolean requires = properties.flag("requireSSL", false);
        Optional<String> byFlag = properties.text("useSSL", "useSsl").map(used -> {
            if (used.strip().matches("(?i)false|no")) {
                return "disabled";
            }
            return verifies ? "verify_ca" : requires ? "required" : "preferred";
        });
        source.setIfPresent(
                "database.ssl.mode",
                properties.text("sslMode").map(JdbcUrl::sslMode).or(() -> byFlag));
        setKeyStore(source, "database.ssl.truststore", "trustCertificateKeyStore");
        setKeyStore(source, "database.ssl.keystore", "clientCertificateKeyStore");
        source.set("tinyint1.as.boolean", properties.flag("tinyInt1isBit", true));
        properties.addStandardNotes("jdbc-url");
    }

    private void setKeyStore(ConnectorDraft source, String setting, String property) {
        source.setIfPresent(setting, properties.text(property + "Url").map(url -> url.replaceFirst("^file:(//)?", "")));
        source.setIfPresent(setting + ".password", properties.text(property + "Password"));
    }

    /** MariaDB's driver has other names for the modes. */
    private static String sslMode(String mode) {
        String name = mode.toLowerCase(Locale.ROOT).replace('-', '_');
        return switch (name) {
            case "disable" -> "disabled";
            case "trust" -> "required";
            case "verify_full" -> "verify_identity";
            default -> name;
        };
    }
}
