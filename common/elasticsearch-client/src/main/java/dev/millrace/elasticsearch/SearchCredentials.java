package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.aws.AwsSettings;
import dev.millrace.aws.AwsSigner;
import dev.millrace.core.ParsedSettings;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/**
 * The credentials that are sent with each request.
 *
 * @param setting the setting that validation blames if the server refuses them
 * @param header the value of {@code Authorization}, or empty
 * @param signer signs each request in place of that header
 */
public record SearchCredentials(
        String setting, Password header, @Nullable AwsSigner signer) {
    private static final AwsSettings AWS = new AwsSettings("connection.aws.");
    static final String USERNAME = "connection.username";
    static final String PASSWORD = "connection.password";
    private static final String API_KEY = "connection.api.key";
    private static final String TOKEN = "connection.bearer.token";

    private SearchCredentials(String setting, Password header) {
        this(setting, header, null);
    }

    static void define(ConfigDef settings) {
        settings.define(USERNAME, STRING, "", MEDIUM, "The user, for basic authentication.")
                .define(PASSWORD, ConfigDef.Type.PASSWORD, "", MEDIUM, "That user's password.")
                .define(API_KEY, ConfigDef.Type.PASSWORD, "", MEDIUM, "An API key, encoded or as `id:key`.")
                .define(TOKEN, ConfigDef.Type.PASSWORD, "", MEDIUM, "A bearer token, such as a service account's.");
        AWS.define(settings, "With it, requests are signed for Amazon OpenSearch Service.");
    }

    static SearchCredentials parse(ParsedSettings settings) {
        List<SearchCredentials> given = new ArrayList<>();
        String user = settings.text(USERNAME);
        String password = settings.getPassword(PASSWORD).value();
        if (user.isEmpty() != password.isEmpty()) {
            settings.add(user.isEmpty() ? USERNAME : PASSWORD, "Set both " + USERNAME + " and " + PASSWORD + ".");
        } else if (!user.isEmpty()) {
            given.add(new SearchCredentials(PASSWORD, new Password("Basic " + base64(user + ":" + password))));
        }
        String key = token(settings, API_KEY);
        if (!key.isEmpty()) {
            given.add(
                    new SearchCredentials(API_KEY, new Password("ApiKey " + (key.contains(":") ? base64(key) : key))));
        }
        String token = token(settings, TOKEN);
        if (!token.isEmpty()) {
            given.add(new SearchCredentials(TOKEN, new Password("Bearer " + token)));
        }
        AwsSigner signer = AWS.parse(settings);
        if (signer != null) {
            given.add(new SearchCredentials(AWS.region(), new Password(""), signer));
        }
        if (given.size() > 1) {
            given.forEach(one ->
                    settings.add(one.setting, "Set only one of a password, an API key, a token and an AWS region."));
        }
        return given.isEmpty() ? new SearchCredentials(USERNAME, new Password("")) : given.get(0);
    }

    private static String token(ParsedSettings settings, String name) {
        String token = settings.getPassword(name).value();
        if (!token.matches("\\p{Graph}*")) {
            settings.add(name, "Give the value alone, on one line and with no blanks.");
        }
        return token;
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
