package dev.millrace.source.mysql.connection;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.core.ParsedSettings;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.CaseInsensitiveValidString;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigDef.Validator;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** Where a MySQL server is and how to log in to it. Each call opens a new connection. */
public record MySqlEndpoint(
        String host,
        int port,
        String user,
        Password password,
        @Nullable IamLogin iam,
        MySqlTls tls,
        int connectTimeoutMs,
        int queryTimeoutMs) {
    public static final String HOSTNAME = "database.hostname";
    public static final String PORT = "database.port";
    public static final String USER = "database.user";
    public static final String PASSWORD = "database.password";
    public static final String SSL_MODE = "database.ssl.mode";
    public static final String TRUSTSTORE = "database.ssl.truststore";
    public static final String KEYSTORE = "database.ssl.keystore";
    public static final String CONNECT_TIMEOUT = "connect.timeout.ms";
    public static final String QUERY_TIMEOUT = "database.query.timeout.ms";

    /** Adds the connection's settings to a connector's. */
    public static ConfigDef define(ConfigDef settings) {
        Validator host = matching(
                "[\\p{L}\\p{N}._-]+|\\[?\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*(%[\\w.-]+)?]?",
                "one host name or IP address, without scheme, port or options");
        Validator user = matching("\\P{Cntrl}+", "a user name");
        settings.define(HOSTNAME, STRING, NO_DEFAULT_VALUE, host, HIGH, "The server's host name or IP address.")
                .define(PORT, INT, 3306, Range.between(1, 65535), HIGH, "The server's port.")
                .define(
                        USER,
                        STRING,
                        NO_DEFAULT_VALUE,
                        user,
                        HIGH,
                        "A user with SELECT and, for the binlog, REPLICATION SLAVE and REPLICATION CLIENT.")
                .define(PASSWORD, ConfigDef.Type.PASSWORD, null, HIGH, "The user's password.");
        IamLogin.define(settings);
        return settings.define(
                        SSL_MODE,
                        STRING,
                        "preferred",
                        CaseInsensitiveValidString.in(
                                "disabled", "preferred", "required", "verify_ca", "verify_identity"),
                        MEDIUM,
                        "`disabled`; `preferred` encrypts if the server can; `required` always encrypts; `verify_ca` also"
                                + " checks the server's certificate; `verify_identity` also checks its host name.")
                .define(
                        TRUSTSTORE,
                        STRING,
                        null,
                        MEDIUM,
                        "A PEM, PKCS12 or JKS file of the authorities that `verify_ca` and `verify_identity` trust."
                                + " By default, the JVM's.")
                .define(TRUSTSTORE + ".password", ConfigDef.Type.PASSWORD, null, MEDIUM, "The truststore's password.")
                .define(
                        KEYSTORE,
                        STRING,
                        null,
                        MEDIUM,
                        "A PEM, PKCS12 or JKS file with a client certificate and its key.")
                .define(
                        KEYSTORE + ".password",
                        ConfigDef.Type.PASSWORD,
                        null,
                        MEDIUM,
                        "The password of the keystore and its key.")
                .define(
                        CONNECT_TIMEOUT,
                        INT,
                        30_000,
                        Range.atLeast(1),
                        LOW,
                        "How long to wait for each step of connecting and logging in.")
                .define(
                        QUERY_TIMEOUT,
                        INT,
                        120_000,
                        Range.atLeast(1),
                        LOW,
                        "How long the server may stay silent in a query before the connection counts as lost.");
    }

    public static MySqlEndpoint from(ParsedSettings config) {
        return new MySqlEndpoint(
                config.text(HOSTNAME),
                config.getInt(PORT),
                config.text(USER),
                secret(config, PASSWORD),
                IamLogin.from(config),
                MySqlTls.from(config),
                config.getInt(CONNECT_TIMEOUT),
                config.getInt(QUERY_TIMEOUT));
    }

    /** Opens an SQL connection: UTC, utf8mb4, REPEATABLE READ, autocommit, no row or time limit. */
    public Connection connect() throws SQLException {
        return MySqlLogin.connect(new LoginSocket(this));
    }

    /** Opens a raw connection with the same session. A read on it fails after {@code readTimeout} of silence. */
    public PacketChannel openChannel(Duration readTimeout) throws IOException, SQLException {
        return MySqlLogin.openChannel(new LoginSocket(this), readTimeout, null);
    }

    /** Opens a raw connection, and fails as an outage does unless it leads to this server. */
    public PacketChannel openChannel(Duration readTimeout, ServerInfo server) throws IOException, SQLException {
        return MySqlLogin.openChannel(new LoginSocket(this), readTimeout, server);
    }

    @Override
    public String toString() {
        return host + ':' + port;
    }

    static Password secret(ParsedSettings config, String setting) {
        return Objects.requireNonNullElse(config.getPassword(setting), new Password(""));
    }

    /** The error does not repeat the value, since a pasted URL may hold a password. */
    private static Validator matching(String pattern, String wanted) {
        return ConfigDef.LambdaValidator.with(
                (setting, value) -> {
                    if (!(value instanceof String text && text.matches(pattern))) {
                        throw new ConfigException(setting + " must be " + wanted + ".");
                    }
                },
                () -> wanted);
    }
}
