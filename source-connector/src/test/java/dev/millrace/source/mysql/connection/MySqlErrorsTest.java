package dev.millrace.source.mysql.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;

class MySqlErrorsTest {
    @Test
    void retriesWhatWaitingCanCure() {
        assertThat(List.of(
                        new UncheckedIOException(new ConnectException()),
                        new IllegalStateException(new UnknownHostException()),
                        new SQLException("Deadlock found", "40001", 1213),
                        new SQLException("Lock wait timeout exceeded", "HY000", 1205),
                        new SQLException("Query execution was interrupted", "70100", 1317),
                        new SQLException("Server shutdown in progress", "08S01", 1053),
                        new SQLException("Connection is closed", "08000", 1220),
                        new SQLException("", "08000", new SSLHandshakeException("Received fatal alert: decode_error")),
                        new SSLHandshakeException("Remote host terminated the handshake")
                                .initCause(new EOFException())))
                .allMatch(MySqlErrors::isTransient);
    }

    @Test
    void stopsForAllElse() {
        assertThat(List.of(
                        new SQLException("Access denied", "28000", 1045),
                        new SQLException("You have an error in your SQL syntax", "42000", 1064),
                        new SQLException("Got a packet bigger than 'max_allowed_packet' bytes", "08S01", 1153),
                        new SQLException("Could not find first log file name", "HY000", 1236),
                        new SQLException("", "08000", new SSLHandshakeException("Received fatal alert: unknown_ca")),
                        new IOException("A checksum does not match"),
                        new IllegalStateException()))
                .noneMatch(MySqlErrors::isTransient);
    }

    @Test
    void endsOnACycleOfCauses() {
        Exception first = new Exception();
        first.initCause(new Exception(first));
        assertThat(MySqlErrors.isTransient(first)).isFalse();
    }
}
