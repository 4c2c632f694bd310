package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.connection.ByteReader;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * DATE, DATETIME and TIMESTAMP. A zero or impossible date is null, except in a key, where it must stay distinct.
 *
 * @param zone the zone whose UTC offset is printed after the time, or null to print none
 */
record DateType(ValueKind kind, int digits, @Nullable ZoneId zone, boolean inKey) implements KeyType.Quoted {
    private static final Pattern FORM = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?");
    private static final Pattern OFFSET = Pattern.compile("(Z|[+-]\\d\\d:\\d\\d(:\\d\\d)?)$");
    /** The bytes of a DATETIME in the formats of MySQL 5.5 and MariaDB 5.3, indexed by its fractional digits. */
    private static final int[] OLD_DATETIME_WIDTHS = {8, 6, 6, 7, 7, 7, 8};

    private static final int SECONDS_PER_DAY = 86_400;
    private static final int TIME_AT = "2024-05-06 ".length();
    private static final int POINT_AT = "2024-05-06 07:08:09".length();

    @Override
    public boolean fits(BinlogType storage) {
        return switch (storage.code()) {
            case BinlogType.DATE -> kind == ValueKind.DATE;
            case BinlogType.DATETIME -> kind == ValueKind.DATETIME && storage.size() == digits;
            case BinlogType.TIMESTAMP -> kind == ValueKind.TIMESTAMP && storage.size() == digits;
            case BinlogType.OLD_DATETIME -> kind == ValueKind.DATETIME;
            case BinlogType.OLD_TIMESTAMP -> kind == ValueKind.TIMESTAMP;
            default -> false;
        };
    }

    @Override
    public int width(BinlogType storage) {
        return switch (storage.code()) {
            case BinlogType.OLD_DATETIME -> OLD_DATETIME_WIDTHS[digits];
            case BinlogType.OLD_TIMESTAMP -> 4 + (digits + 1) / 2;
            default -> storage.width();
        };
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        switch (storage.code()) {
            case BinlogType.DATE -> {
                int date = (int) ByteReader.littleEndian(data, at, length);
                write(date >> 9, date >> 5 & 15, date & 31, 0, 0, out);
            }
            case BinlogType.DATETIME -> {
                long packed = ValueBytes.bigEndian(data, at, 5) ^ 1L << 39;
                int seconds = TimeOfDay.packedSeconds(packed & 0x1FFFF);
                writePacked((int) (packed >> 17), seconds, TimeOfDay.storedMicros(data, at + 5, length - 5), out);
            }
            case BinlogType.TIMESTAMP ->
                writeInstant(ValueBytes.bigEndian(data, at, 4), TimeOfDay.storedMicros(data, at + 4, length - 4), out);
            case BinlogType.OLD_TIMESTAMP -> {
                long second = digits == 0 ? ByteReader.littleEndian(data, at, 4) : ValueBytes.bigEndian(data, at, 4);
                writeInstant(
                        second, (int) ValueBytes.bigEndian(data, at + 4, length - 4) * TimeOfDay.unit(digits), out);
            }
            default -> writeOldDatetime(data, at, length, out);
        }
    }

    private void writeOldDatetime(byte[] data, int at, int length, ValueWriter out) {
        if (digits == 0) {
            long number = ByteReader.littleEndian(data, at, length);
            int date = (int) (number / 1_000_000);
            write(date / 10_000, date / 100 % 100, date % 100, TimeOfDay.decimalSeconds(number % 1_000_000), 0, out);
        } else {
            long micros = ValueBytes.bigEndian(data, at, length) * TimeOfDay.unit(digits);
            long seconds = micros / TimeOfDay.MICROS_PER_SECOND;
            int fraction = (int) (micros % TimeOfDay.MICROS_PER_SECOND);
            writePacked((int) (seconds / SECONDS_PER_DAY), (int) (seconds % SECONDS_PER_DAY), fraction, out);
        }
    }

    /** A packed date counts years of 13 months of 32 days. */
    private void writePacked(int date, int seconds, int micros, ValueWriter out) {
        write((date >> 5) / 13, (date >> 5) % 13, date & 31, seconds, micros, out);
    }

    private void writeInstant(long epochSecond, int micros, ValueWriter out) {
        if (epochSecond == 0 && micros == 0) {
            write(0, 0, 0, 0, 0, out);
        } else {
            LocalDate date = LocalDate.ofEpochDay(epochSecond / SECONDS_PER_DAY);
            int seconds = (int) (epochSecond % SECONDS_PER_DAY);
            write(date.getYear(), date.getMonthValue(), date.getDayOfMonth(), seconds, micros, out);
        }
    }

    /** The session's time zone is UTC, so a selected TIMESTAMP needs no conversion. */
    @Override
    public String select(String column) {
        return column;
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        write(
                (int) ValueBytes.parseUnsigned(value, 0, 4),
                (int) ValueBytes.parseUnsigned(value, 5, 2),
                (int) ValueBytes.parseUnsigned(value, 8, 2),
                value.length > TIME_AT ? TimeOfDay.printedSeconds(value, TIME_AT, 2) : 0,
                TimeOfDay.printedMicros(value, POINT_AT),
                out);
    }

    private void write(int year, int month, int day, int seconds, int micros, ValueWriter out) {
        ValueBytes.require(month <= 12 && seconds < SECONDS_PER_DAY, "a date is out of range");
        boolean real =
                month > 0 && day > 0 && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
        if (!real && !inKey) {
            out.writeNull();
            return;
        }
        out.digits(year, 4).append('-').digits(month, 2).append('-').digits(day, 2);
        if (kind != ValueKind.DATE) {
            TimeOfDay.append(seconds, micros, digits, out.append('T'));
        }
        if (kind == ValueKind.TIMESTAMP) {
            out.append('Z');
        } else if (zone != null && real) {
            // For a time that the clocks skipped or repeated, this is the offset before the change.
            LocalDateTime time = LocalDate.of(year, month, day).atStartOfDay().plusSeconds(seconds);
            zone.getRules().getOffset(time).getId().chars().forEach(character -> out.append((char) character));
        }
        out.endString();
    }

    @Override
    public KeyType asKey() {
        return new DateType(kind, digits, zone, true);
    }

    @Override
    public byte[] parse(String rendered) {
        return ValueBytes.matching(
                FORM, OFFSET.matcher(rendered).replaceFirst("").replace('T', ' '));
    }

    /** In MariaDB 5.3's format, times in the first second of 1970 compare as equal to the zero date, so we test the year. */
    @Override
    public String beyond(String column, byte[] value, boolean after, Function<byte[], String> sql) {
        return after && kind == ValueKind.TIMESTAMP && digits > 0 && value[0] == '0'
                ? column + " >= " + sql.apply(value) + " AND YEAR(" + column + ") > 0"
                : Quoted.super.beyond(column, value, after, sql);
    }
}
