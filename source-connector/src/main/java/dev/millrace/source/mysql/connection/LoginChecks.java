package dev.millrace.source.mysql.connection;

import static dev.millrace.source.mysql.connection.MySqlEndpoint.HOSTNAME;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.KEYSTORE;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.PASSWORD;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.PORT;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.SSL_MODE;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.TRUSTSTORE;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.USER;

import dev.millrace.core.SettingException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Traces a failed login to the setting that is most likely at fault. */
final class LoginChecks {
    private static final String PREFIX = "Cannot connect to ";

    /** MySQL hides which users exist, by treating an unknown one as if it had some authentication plugin or other. */
    private static final String MAY_BE_UNKNOWN = "Check the spelling of " + USER
            + ", and that the user exists for this host, since MySQL gives this answer for an unknown user too. ";

    private LoginChecks() {}

    /** Checks both the truststore and the keystore. A login would stop at the first bad one. */
    static List<ServerProblem> stores(MySqlEndpoint endpoint) {
        List<ServerProblem> problems = new ArrayList<>();
        for (Runnable load : List.<Runnable>of(endpoint.tls()::trustManagers, endpoint.tls()::keyManagers)) {
            try {
                load.run();
            } catch (SettingException e) {
                problems.add(explain(endpoint, e));
            }
        }
        return problems;
    }

    static ServerProblem explain(MySqlEndpoint endpoint, Exception failure) {
        ServerProblem cause = diagnose(endpoint, failure);
        return new ServerProblem(
                cause.setting(), PREFIX + endpoint + ". " + cause.message(), MySqlErrors.isTransient(failure));
    }

    static boolean preventsLogin(ServerProblem problem) {
        return problem.message().startsWith(PREFIX);
    }

    private static ServerProblem diagnose(MySqlEndpoint endpoint, Exception failure) {
        SettingException known = ExceptionUtils.throwableOfType(failure, SettingException.class);
        if (known != null) {
            return new ServerProblem(known.setting(), known.reason());
        }
        Throwable root = ExceptionUtils.getRootCause(failure);
        String said = root.getMessage() == null ? "The connection was closed. " : root.getMessage() + ". ";
        if (has(failure, CertPathBuilderException.class) || has(failure, CertPathValidatorException.class)) {
            return new ServerProblem(
                    TRUSTSTORE,
                    "The server's certificate is not trusted: " + said + "Put the authority that signed it in "
                            + TRUSTSTORE + ", and renew it if it has expired.");
        }
        if (has(failure, CertificateException.class)) {
            return new ServerProblem(
                    HOSTNAME,
                    "The server's certificate is not for this host: " + said + "Use a name that it lists, or "
                            + SSL_MODE + "=verify_ca.");
        }
        if (endpoint.tls().hasKey() && wasCutOff(failure, root)) {
            // Under TLS 1.3 the verdict on a client comes after its handshake, often only as a closed connection.
            return new ServerProblem(
                    KEYSTORE,
                    "The server ended the connection: " + said
                            + "Check that it offers TLS 1.2 or later, and that its ssl_ca has signed the certificate in "
                            + KEYSTORE + ", which must not have expired.");
        }
        if (has(failure, SSLException.class)) {
            return new ServerProblem(
                    SSL_MODE,
                    "The TLS handshake failed: " + said
                            + "The server must offer TLS 1.2 or later. On a network that you trust, " + SSL_MODE
                            + "=disabled does without.");
        }
        if (root instanceof UnknownHostException) {
            return new ServerProblem(HOSTNAME, "This worker cannot resolve that name. Check its spelling.");
        }
        if (root instanceof SQLException refusal) {
            return refused(refusal, said);
        }
        return new ServerProblem(
                HOSTNAME,
                said + "Check " + HOSTNAME + " and " + PORT
                        + ", and that the server is up and can be reached from this worker.");
    }

    /** Whether the link broke after the server's greeting. */
    private static boolean wasCutOff(Exception failure, Throwable root) {
        return !(failure instanceof MySqlLogin.NoGreetingException)
                && root instanceof IOException
                && !(root instanceof SocketTimeoutException);
    }

    private static ServerProblem refused(SQLException refusal, String said) {
        if (said.contains("if SSL is not enabled")) {
            return new ServerProblem(
                    SSL_MODE,
                    "The login is refused. " + MAY_BE_UNKNOWN
                            + "Otherwise the account's authentication plugin would send the password in"
                            + " clear. Turn TLS on, here and on the server, or give the account another plugin.");
        }
        return switch (refusal.getErrorCode()) {
            case 1045, 1698 ->
                new ServerProblem(
                        PASSWORD,
                        said + "Check " + USER + " and " + PASSWORD
                                + ". Under REQUIRE SSL or require_secure_transport the login also needs TLS, and"
                                + " under REQUIRE X509 it needs " + KEYSTORE + ".");
            case 1820, 1862 -> new ServerProblem(PASSWORD, "The password has expired. Set a new one with ALTER USER.");
            case 3159 ->
                new ServerProblem(
                        SSL_MODE, "The server accepts only TLS. Set " + SSL_MODE + " to required or stricter.");
            case 1129 -> new ServerProblem(HOSTNAME, said + "Flush the server's host cache.");
            case 1130 -> new ServerProblem(USER, said + "Create the user for this worker's address, or for '%'.");
            case 3118, 3955, 4151 -> new ServerProblem(USER, said + "Run ALTER USER with ACCOUNT UNLOCK.");
            case 1251, 1524 ->
                new ServerProblem(
                        USER,
                        "The login is refused. " + MAY_BE_UNKNOWN
                                + "Otherwise give the account caching_sha2_password on MySQL, or"
                                + " mysql_native_password or ed25519 on MariaDB. " + said.strip());
            default ->
                new ServerProblem(
                        HOSTNAME,
                        said + (MySqlErrors.isTransient(refusal) ? "Try again." : "See the server's error log."));
        };
    }

    private static boolean has(Exception failure, Class<? extends Throwable> cause) {
        return ExceptionUtils.indexOfType(failure, cause) >= 0;
    }
}
