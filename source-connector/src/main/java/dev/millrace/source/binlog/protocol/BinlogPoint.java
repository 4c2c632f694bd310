package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.BinlogEnd;
import java.util.Comparator;

/** A file and an offset in one server's binlog. */
public record BinlogPoint(String file, long offset) implements Comparable<BinlogPoint> {
    /** Sorts before every real point. It is the point of a reader that knows only GTIDs. */
    public static final BinlogPoint NONE = new BinlogPoint("", 0);

    // The number that ends a file's name outgrows its six digits.
    private static final Comparator<BinlogPoint> ORDER = Comparator.<BinlogPoint>comparingInt(
                    point -> point.file.length())
            .thenComparing(BinlogPoint::file)
            .thenComparingLong(BinlogPoint::offset);

    public static BinlogPoint of(BinlogEnd end) {
        return new BinlogPoint(end.file(), end.position());
    }

    public boolean isAfter(BinlogPoint other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(BinlogPoint other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
