package dev.millrace.source.mysql.connection;

import java.util.Arrays;
import java.util.Locale;

/** How much is asked of TLS, from least to most. */
enum SslMode {
    DISABLED,
    PREFERRED,
    REQUIRED,
    VERIFY_CA,
    VERIFY_IDENTITY;

    static SslMode parse(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    static String[] names() {
        return Arrays.stream(values()).map(SslMode::toString).toArray(String[]::new);
    }

    boolean atLeast(SslMode other) {
        return compareTo(other) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
