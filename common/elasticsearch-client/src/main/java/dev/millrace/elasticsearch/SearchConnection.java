package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.core.ParsedSettings;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;

/** How to reach a cluster. */
public record SearchConnection(
        List<URI> urls,
        SearchCredentials credentials,
        SearchTls tls,
        int connectMillis,
        int readMillis,
        boolean compress) {
    private static final Pattern CLOUD = Pattern.compile("([^:$]+)(:\\d+)?\\$([^:$]+)(:\\d+)?(\\$.*)?");
    private static final Pattern OPENSEARCH_SERVERLESS =
            Pattern.compile("(?i).*\\.aoss(-fips)?\\.(.*\\.)?(amazonaws\\.com|on\\.aws)\\.?");
    public static final String URL = "connection.url";
    static final String CLOUD_ID = "connection.cloud.id";
    private static final String CONNECT_TIMEOUT = "connection.timeout.ms";
    private static final String READ_TIMEOUT = "read.timeout.ms";
    private static final String COMPRESSION = "connection.compression";

    public static ConfigDef define(ConfigDef settings) {
        settings.define(
                        URL,
                        STRING,
                        "",
                        HIGH,
                        "The cluster's addresses, separated by commas, such as `https://search:9200`. Requests go to"
                                + " each in turn and pass over those that do not answer.")
                .define(CLOUD_ID, STRING, "", LOW, "An Elastic Cloud id, in place of `" + URL + "`.");
        SearchCredentials.define(settings);
        SearchTls.define(settings);
        return settings.define(CONNECT_TIMEOUT, INT, 5_000, atLeast(1), LOW, "How long to wait for a connection.")
                .define(READ_TIMEOUT, INT, 60_000, atLeast(1), LOW, "How long to wait for a reply.")
                .define(COMPRESSION, BOOLEAN, false, LOW, "Whether to gzip requests and replies.");
    }

    /** The result is empty if the settings of the connection have problems. */
    public static Optional<SearchConnection> parse(ParsedSettings settings) {
        int known = settings.count();
        SearchConnection connection = new SearchConnection(
                parseUrls(settings),
                SearchCredentials.parse(settings),
                SearchTls.parse(settings),
                settings.getInt(CONNECT_TIMEOUT),
                settings.getInt(READ_TIMEOUT),
                settings.getBoolean(COMPRESSION));
        return settings.count() == known ? Optional.of(connection) : Optional.empty();
    }

    /** No message quotes an address, since people put passwords in them. */
    private static List<URI> parseUrls(ParsedSettings settings) {
        String cloudId = settings.text(CLOUD_ID);
        if (cloudId.isEmpty() == settings.text(URL).isEmpty()) {
            settings.add(URL, "Set either this, such as http://localhost:9200, or " + CLOUD_ID + ".");
            return List.of();
        }
        try {
            return splitUrls(cloudId.isEmpty() ? settings.text(URL) : urlOfCloud(cloudId));
        } catch (IllegalArgumentException e) {
            settings.add(cloudId.isEmpty() ? URL : CLOUD_ID, String.valueOf(e.getMessage()));
            return List.of();
        }
    }

    private static List<URI> splitUrls(String text) {
        List<URI> urls = Arrays.stream(text.split("[,\\s]+"))
                .filter(url -> !url.isEmpty())
                .map(SearchConnection::parseUrl)
                .toList();
        if (urls.stream().map(URI::getRawPath).distinct().count() != 1) {
            throw new IllegalArgumentException("Give one address or more, all with the same path or with none.");
        }
        return urls;
    }

    private static URI parseUrl(String text) {
        if (text.contains("@")) {
            throw new IllegalArgumentException("An address must not hold credentials, which would show in logs. Use "
                    + SearchCredentials.USERNAME + " and " + SearchCredentials.PASSWORD + ".");
        }
        try {
            URI url = new URI(text.replaceFirst("/+$", ""));
            // URL, unlike URI, takes the underscores of container names.
            if (!text.matches("(?i)https?://[^?#]+")
                    || url.toURL().getHost().isEmpty()
                    || url.toURL().getPort() > 0xffff) {
                throw new MalformedURLException();
            }
            if (OPENSEARCH_SERVERLESS.matcher(url.toURL().getHost()).matches()) {
                throw new IllegalArgumentException(
                        "Amazon OpenSearch Serverless has neither refresh nor scroll, without"
                                + " which no reader can tell that it has seen every document. Use an OpenSearch Service domain.");
            }
            return url;
        } catch (URISyntaxException | MalformedURLException e) {
            throw new IllegalArgumentException("Write each address as http://host:port or https://host:port.");
        }
    }

    /** An id is {@code label:base64(domain$cluster$kibana)}, with a port after the domain or the cluster. */
    private static String urlOfCloud(String id) {
        String fault = "This is not a cloud id. Copy it from the deployment's page.";
        Matcher parts;
        try {
            parts = CLOUD.matcher(new String(Base64.getDecoder().decode(id.substring(id.lastIndexOf(':') + 1)), UTF_8));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(fault, e);
        }
        if (!parts.matches()) {
            throw new IllegalArgumentException(fault);
        }
        String port = parts.group(4) != null ? parts.group(4) : parts.group(2);
        return "https://" + parts.group(3) + "." + parts.group(1) + (port == null ? "" : port);
    }
}
