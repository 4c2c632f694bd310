package dev.millrace.source.binlog.protocol;

/**
 * A transaction's global id.
 *
 * @param source on MySQL {@code uuid} or {@code uuid:tag}; on MariaDB {@code domain-server}
 */
public record Gtid(String source, long number, boolean mariaDb) {
    @Override
    public String toString() {
        return source + (mariaDb ? '-' : ':') + Long.toUnsignedString(number);
    }
}
