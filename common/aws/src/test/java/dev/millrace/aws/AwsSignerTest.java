package dev.millrace.aws;

import static dev.millrace.testbed.AwsSignatures.REGION;
import static dev.millrace.testbed.AwsSignatures.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.ParsedSettings;
import dev.millrace.testbed.AwsSignatures;
import dev.millrace.testbed.SearchProxy;
import dev.millrace.testbed.SearchProxy.Reply;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.rds.RdsUtilities;

/** A stand-in for STS gives out a role's credentials, of which the first are about to expire. */
class AwsSignerTest {
    private static final AwsSettings SETTINGS = new AwsSettings("aws.");
    private static final String ROLE = "arn:aws:iam::123456789012:role/sync";

    private final AtomicInteger issued = new AtomicInteger();
    private final SearchProxy sts = new SearchProxy(this::assumeRole);

    @BeforeEach
    void keepTheSdkHere() {
        System.setProperty("aws.disableEc2Metadata", "true");
        System.setProperty("aws.endpointUrlSts", sts.url());
        System.setProperty("aws.accessKeyId", "WORKER");
        System.setProperty("aws.secretAccessKey", SECRET);
    }

    @AfterEach
    void stop() {
        sts.close();
    }

    @Test
    void makesTheTokenThatTheRdsModuleMakes() throws Exception {
        RdsUtilities rds = RdsUtilities.builder()
                .region(Region.of(REGION))
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("KEY", SECRET)))
                .build();
        // The module reads the clock twice, so a token that is made across a second's end has a shorter life.
        String theirs = Stream.generate(() -> rds.generateAuthenticationToken(
                        request -> request.hostname("db.test").port(3307).username("a b&é")))
                .limit(100)
                .filter(token -> token.contains("X-Amz-Expires=900"))
                .findFirst()
                .orElseThrow();
        Instant time = LocalDateTime.parse(
                        theirs.replaceFirst(".*X-Amz-Date=(\\w+)Z.*", "$1"),
                        DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss"))
                .toInstant(ZoneOffset.UTC);

        String ours = signer("access.key.id", "KEY", "secret.access.key", SECRET)
                .databaseToken("db.test", 3307, "a b&é", Clock.fixed(time, ZoneOffset.UTC));

        assertThat(ours.split("[?&]")).containsExactlyInAnyOrder(theirs.split("[?&]"));
    }

    @Test
    void takesTheWorkersCredentialsAndARegionAsPeopleTypeIt() throws Exception {
        assertThat(token(signer("region", " EU-West-1\r\n"))).contains("Credential=WORKER%2F", REGION);
    }

    @Test
    void assumesARoleAndRenewsItsCredentialsOnlyWhenTheyExpire() throws Exception {
        AwsSigner signer = signer("role.arn", ROLE, "external.id", "ours");

        assertThat(token(signer)).contains("Credential=ROLE1%2F", "Security-Token=session1");
        assertThat(token(signer)).contains("Credential=ROLE2%2F", "Security-Token=session2");
        assertThat(token(signer)).contains("Credential=ROLE2%2F");
    }

    @Test
    void saysWhyARoleIsRefused() {
        assertThatThrownBy(() -> token(signer("role.arn", ROLE, "external.id", "wrong")))
                .isInstanceOf(AwsCredentialsException.class)
                .hasMessageContainingAll("aws.role.arn", "not authorized")
                .hasMessageNotContaining(SECRET);
    }

    @ParameterizedTest
    @CsvSource({
        "region, eu-west-1.example/, aws.region",
        "access.key.id, KEY, aws.secret.access.key",
        "secret.access.key, hunter2, aws.access.key.id",
        "role.arn, sync, aws.role.arn",
        "external.id, hunter2, aws.role.arn"
    })
    void refusesSettingsThatAreWrongOrHalfThere(String setting, String value, String blamed) {
        assertThatThrownBy(() -> signer(setting, value))
                .hasMessageStartingWith(blamed)
                .hasMessageNotContaining("hunter2");
    }

    private static String token(AwsSigner signer) throws AwsCredentialsException {
        return signer.databaseToken("db.test", 3306, "sync", Clock.systemUTC());
    }

    private static AwsSigner signer(String... pairs) {
        Map<String, String> given = new HashMap<>(Map.of(SETTINGS.region(), REGION));
        for (int i = 0; i < pairs.length; i += 2) {
            given.put(SETTINGS.prefix() + pairs[i], pairs[i + 1]);
        }
        ParsedSettings settings = new ParsedSettings(SETTINGS.define(new ConfigDef(), ""), given);
        AwsSigner signer = SETTINGS.parse(settings);
        settings.throwIfAny();
        return signer;
    }

    private Reply assumeRole(SearchProxy.Request request) {
        if (!AwsSignatures.isValid(request, "sts") || !request.body().contains("ExternalId=ours")) {
            return new Reply(403, """
                    <ErrorResponse><Error><Code>AccessDenied</Code><Message>not authorized</Message></Error></ErrorResponse>""");
        }
        int number = issued.incrementAndGet();
        return new Reply(200, """
                <AssumeRoleResponse><AssumeRoleResult><Credentials>
                <AccessKeyId>ROLE%d</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
                <SessionToken>session%1$d</SessionToken><Expiration>%s</Expiration>
                </Credentials></AssumeRoleResult></AssumeRoleResponse>""".formatted(number, Instant.now().plusSeconds(number == 1 ? 30 : 3600)));
    }
}
