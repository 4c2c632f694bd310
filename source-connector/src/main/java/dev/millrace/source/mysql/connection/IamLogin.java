package dev.millrace.source.mysql.connection;

import dev.millrace.aws.AwsCredentialsException;
import dev.millrace.aws.AwsSettings;
import dev.millrace.aws.AwsSigner;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/**
 * Logs in to Amazon RDS with a token in place of a password.
 *
 * @param faulty the AWS settings that have problems, which each login reports
 */
record IamLogin(AwsSigner signer, List<ConfigValue> faulty) {
    private static final AwsSettings AWS = new AwsSettings("database.aws.");
    private static final int ACCESS_DENIED = 1045;

    static void define(ConfigDef settings) {
        AWS.define(settings, "With it, the user logs in to RDS with an IAM token in place of a password.");
    }

    /** Returns null if the settings ask for no IAM login. */
    static @Nullable IamLogin from(ParsedSettings config) {
        AwsSigner signer = AWS.parse(config);
        List<ConfigValue> faulty = config.faulty().stream()
                .filter(setting -> setting.name().startsWith(AWS.prefix()))
                .toList();
        return signer == null ? null : new IamLogin(signer, faulty);
    }

    /** A token expires after 15 minutes, so each connection gets its own. An open connection outlives its token. */
    String token(MySqlEndpoint endpoint) throws OutageException {
        if (!faulty.isEmpty()) {
            throw new SettingException(
                    faulty.get(0).name(), String.join(" ", faulty.get(0).errorMessages()));
        } else if (!endpoint.password().value().isEmpty()) {
            throw new SettingException(
                    MySqlEndpoint.PASSWORD, "Set either " + MySqlEndpoint.PASSWORD + " or " + AWS.region() + ".");
        } else if (endpoint.tls().mode() != MySqlTls.SslMode.VERIFY_IDENTITY) {
            // One authority signs for all customers' instances, so verify_ca would let any of them take the token.
            throw new SettingException(
                    MySqlEndpoint.SSL_MODE,
                    "The server gets an IAM token in clear, so its identity must be certain. Set "
                            + MySqlEndpoint.SSL_MODE + "=verify_identity, with AWS's certificate bundle in "
                            + MySqlEndpoint.TRUSTSTORE + ".");
        }
        try {
            return signer.databaseToken(endpoint.host(), endpoint.port(), endpoint.user(), Clock.systemUTC());
        } catch (AwsCredentialsException e) {
            throw new OutageException(String.valueOf(e.getMessage()));
        }
    }

    /** The server's own words for a refused token speak of a password. */
    static SQLException explain(SQLException failure) {
        if (failure.getErrorCode() != ACCESS_DENIED) {
            return failure;
        }
        String reason = "The server refused the IAM token. Turn on IAM authentication, create the user with"
                + " AWSAuthenticationPlugin, allow rds-db:connect for it, and check " + AWS.region() + ". "
                + MySqlEndpoint.HOSTNAME + " must be the endpoint's own name.";
        return new SQLException(
                reason, failure.getSQLState(), ACCESS_DENIED, new SettingException(AWS.region(), reason));
    }
}
