package dev.millrace.source.mysql.connection;

import dev.millrace.core.SettingException;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Sorts failures into those that waiting can cure and those that need a person. */
public final class MySqlErrors {
    private static final Set<Integer> TRANSIENT_CODES = Set.of(
            1037, 1041, 1135, // out of memory or threads
            1040, 1203, 1226, // too many connections or queries
            1042, // the server's DNS lookup of our address failed
            1047, // a Galera node is not ready
            1053, 3032, // shutting down, offline mode
            1152, 1154, 1156, 1157, 1158, 1159, 1160, 1161, 1184, // the server lost us
            1205, 1213, 3572, // lock wait, deadlock, NOWAIT
            1317, 1927, 3169, // killed
            1412, 1615, 1684, // the table was altered under the query
            1812, 1814, // its tablespace is being replaced
            1969, 3024, 4031, // statement or idle time limit
            2002, 2003, 2006, 2013, 9001); // a proxy lost the server

    /** The driver's code for the use of a connection that it has already found dead. */
    private static final int CONNECTION_CLOSED = 1220;

    /** These TLS alerts do not reject the client: the server saw the link break, or has trouble of its own. */
    private static final Pattern BROKEN_HANDSHAKE = Pattern.compile(
            "decode_error|unexpected_message|bad_record_mac|record_overflow|internal_error|user_canceled|close_notify");

    private MySqlErrors() {}

    /** Whether to try again with back-off, on a new connection. Any failure that is not listed here stops the task. */
    public static boolean isTransient(Throwable failure) {
        List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
        return chain.stream().noneMatch(MySqlErrors::isRefusal)
                && chain.stream().anyMatch(MySqlErrors::isOutage);
    }

    /** Returns the server's words, without the connection's number that the driver puts before them. */
    public static String message(SQLException failure) {
        return String.valueOf(failure.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", "");
    }

    /** Whether a dump was refused because the server has no binlog, which says nothing of the position. */
    public static boolean meansNoBinlog(Throwable failure) {
        return failure instanceof SQLException && "Binary log is not open".equals(failure.getMessage());
    }

    private static boolean isRefusal(Throwable failure) {
        if (failure instanceof SSLHandshakeException) {
            return !(failure.getCause() instanceof IOException)
                    && !BROKEN_HANDSHAKE
                            .matcher(String.valueOf(failure.getMessage()))
                            .find();
        }
        return failure instanceof SettingException || failure instanceof CertificateException;
    }

    private static boolean isOutage(Throwable failure) {
        if (failure instanceof OutageException || meansNoBinlog(failure)) {
            return true;
        } else if (failure instanceof SQLException sql) {
            boolean aboutConnection = "08000".equals(sql.getSQLState());
            boolean isLost = sql.getErrorCode() == CONNECTION_CLOSED || sql.getCause() instanceof IOException;
            return TRANSIENT_CODES.contains(sql.getErrorCode()) || (aboutConnection && isLost);
        }
        return failure instanceof SocketException
                || failure instanceof SocketTimeoutException
                || failure instanceof EOFException
                || failure instanceof UnknownHostException
                || failure instanceof SSLException;
    }
}
