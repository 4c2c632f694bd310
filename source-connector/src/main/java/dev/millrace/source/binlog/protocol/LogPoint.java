package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.LogEnd;
import java.util.Comparator;

/** A place in one server's binlog. */
public record LogPoint(String file, long offset) implements Comparable<LogPoint> {
    /** Before every real point: where a reader stands who knows only GTIDs. */
    public static final LogPoint NONE = new LogPoint("", 0);

    // The number that ends a file's name outgrows its six digits.
    private static final Comparator<LogPoint> ORDER = Comparator.<LogPoint>comparingInt(point -> point.file.length())
            .thenComparing(LogPoint::file)
            .thenComparingLong(LogPoint::offset);

    public static LogPoint of(LogEnd end) {
        return new LogPoint(end.file(), end.position());
    }

    public boolean isAfter(LogPoint other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(LogPoint other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
