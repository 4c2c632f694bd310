package dev.millrace.aws;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Type.PASSWORD;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.core.ParsedSettings;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** The settings that say who a connector is at AWS. Their names begin with a prefix, such as {@code connection.aws.}. */
public record AwsSettings(String prefix) {
    private static final String REGION = "region";
    private static final String KEY_ID = "access.key.id";
    private static final String SECRET = "secret.access.key";
    private static final String ROLE = "role.arn";
    private static final String EXTERNAL_ID = "external.id";

    /** The name of the setting that turns AWS authentication on. */
    public String region() {
        return prefix + REGION;
    }

    /** Whether this is a region without an access key, which makes a process sign with its own machine's credentials. */
    public static boolean usesOwnIdentity(String setting, Map<String, String> settings) {
        if (!setting.endsWith(".aws." + REGION)) {
            return false;
        }
        String keyId = setting.substring(0, setting.length() - REGION.length()) + KEY_ID;
        return settings.getOrDefault(keyId, "").trim().isBlank();
    }

    /** {@code effect} is the sentence that says what setting the region does. */
    public ConfigDef define(ConfigDef settings, String effect) {
        return settings.define(region(), STRING, "", MEDIUM, "An AWS region, such as `eu-west-1`. " + effect)
                .define(
                        prefix + KEY_ID,
                        STRING,
                        "",
                        LOW,
                        "An AWS access key. Without one, the credentials come from the AWS SDK's default chain.")
                .define(prefix + SECRET, PASSWORD, "", LOW, "That key's secret.")
                .define(prefix + ROLE, STRING, "", LOW, "A role to assume with those credentials.")
                .define(
                        prefix + EXTERNAL_ID,
                        PASSWORD,
                        "",
                        LOW,
                        "The external id that the role's trust policy asks for.");
    }

    /** Returns null if no region is set. It adds any problem to the settings, and contacts nobody. */
    public @Nullable AwsSigner parse(ParsedSettings settings) {
        String region = settings.text(region()).toLowerCase(Locale.ROOT);
        String keyId = settings.text(prefix + KEY_ID);
        String secret = settings.getPassword(prefix + SECRET).value();
        String role = settings.text(prefix + ROLE);
        String externalId = settings.getPassword(prefix + EXTERNAL_ID).value();
        if (Stream.of(region, keyId, secret, role, externalId).allMatch(String::isEmpty)) {
            return null;
        }
        // The region becomes a part of a host name.
        if (!region.matches("[a-z]+(-[a-z]+)+-\\d+")) {
            settings.add(region(), "AWS authentication needs the service's region, such as eu-west-1.");
        }
        if (keyId.isEmpty() != secret.isEmpty()) {
            settings.add(
                    prefix + (keyId.isEmpty() ? KEY_ID : SECRET),
                    "Set both " + prefix + KEY_ID + " and " + prefix + SECRET + ", or neither.");
        } else if (!keyId.matches("\\w*")) {
            settings.add(prefix + KEY_ID, "Give the key's id alone, which has only letters and digits.");
        }
        if (!role.matches("arn:[\\w-]+:iam::\\d{12}:role/\\S+") && !(role.isEmpty() && externalId.isEmpty())) {
            settings.add(prefix + ROLE, "Write the role as arn:aws:iam::ACCOUNT:role/NAME.");
        }
        String remedy = role.isEmpty()
                ? "Give the worker an AWS role, or set " + prefix + KEY_ID + " and " + prefix + SECRET + "."
                : "The worker's credentials, or " + prefix + KEY_ID + ", must be allowed to assume " + prefix + ROLE
                        + ".";
        return new AwsSigner(region, remedy, () -> {
            AwsCredentialsProvider own = keyId.isEmpty()
                    ? DefaultCredentialsProvider.builder().build()
                    : StaticCredentialsProvider.create(AwsBasicCredentials.create(keyId, secret));
            return role.isEmpty() ? own : assuming(own, region, role, externalId);
        });
    }

    /** The provider renews the role's credentials on the caller's thread, so it holds nothing that must be closed. */
    private static AwsCredentialsProvider assuming(
            AwsCredentialsProvider own, String region, String role, String externalId) {
        StsClient sts = StsClient.builder()
                .region(Region.of(region))
                .credentialsProvider(own)
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .build();
        return StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts)
                .refreshRequest(request -> request.roleArn(role)
                        .roleSessionName("millrace")
                        .externalId(externalId.isEmpty() ? null : externalId))
                .build();
    }
}
