package dev.millrace.elasticsearch;

import static dev.millrace.elasticsearch.SearchConnection.CLOUD_ID;
import static dev.millrace.elasticsearch.SearchConnection.URL;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.ParsedSettings;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a cluster's addresses. No message quotes one, since people put passwords in them. */
final class SearchUrls {
    private static final Pattern CLOUD = Pattern.compile("([^:$]+)(:\\d+)?\\$([^:$]+)(:\\d+)?(\\$.*)?");

    private SearchUrls() {}

    static List<URI> parse(ParsedSettings settings) {
        String cloudId = settings.text(CLOUD_ID);
        if (cloudId.isEmpty() == settings.text(URL).isEmpty()) {
            settings.add(URL, "Set either this, such as http://localhost:9200, or " + CLOUD_ID + ".");
            return List.of();
        }
        try {
            return list(cloudId.isEmpty() ? settings.text(URL) : ofCloud(cloudId));
        } catch (IllegalArgumentException e) {
            settings.add(cloudId.isEmpty() ? URL : CLOUD_ID, String.valueOf(e.getMessage()));
            return List.of();
        }
    }

    private static List<URI> list(String text) {
        List<URI> urls = Arrays.stream(text.split("[,\\s]+"))
                .filter(url -> !url.isEmpty())
                .map(SearchUrls::one)
                .toList();
        if (urls.stream().map(URI::getRawPath).distinct().count() != 1) {
            throw new IllegalArgumentException("Give one address or more, all with the same path or with none.");
        }
        return urls;
    }

    private static URI one(String text) {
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
            return url;
        } catch (URISyntaxException | MalformedURLException e) {
            throw new IllegalArgumentException("Write each address as http://host:port or https://host:port.");
        }
    }

    /** An id is {@code label:base64(domain$cluster$kibana)}, with a port after the domain or the cluster. */
    private static String ofCloud(String id) {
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
