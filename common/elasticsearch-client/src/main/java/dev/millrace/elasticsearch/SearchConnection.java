package dev.millrace.elasticsearch;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.core.ParsedSettings;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;

/** How to reach a cluster. */
public record SearchConnection(
        List<URI> urls,
        SearchCredentials credentials,
        SearchTls tls,
        int connectMillis,
        int readMillis,
        boolean compress) {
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
                SearchUrls.parse(settings),
                SearchCredentials.parse(settings),
                SearchTls.parse(settings),
                settings.getInt(CONNECT_TIMEOUT),
                settings.getInt(READ_TIMEOUT),
                settings.getBoolean(COMPRESSION));
        return settings.count() == known ? Optional.of(connection) : Optional.empty();
    }
}
