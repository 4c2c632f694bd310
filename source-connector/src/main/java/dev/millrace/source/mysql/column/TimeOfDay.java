package dev.millrace.source.mysql.column;

/** Reads and writes the times of day and fractions of seconds that the temporal types share. */
final class TimeOfDay {
    static final int MAX_DIGITS = 6;
    static final int MICROS_PER_SECOND = 1_000_000;

    private static final int[] MICROS_PER_UNIT = {1_000_000, 100_000, 10_000, 1_000, 100, 10, 1};

    private TimeOfDay() {}

    /** Returns the microseconds that the last of this many fractional digits stands for. */
    static int unit(int digits) {
        return MICROS_PER_UNIT[digits];
    }

    /** Reads a fraction that is stored as two digits to a byte. */
    static int storedMicros(byte[] data, int at, int length) {
        return (int) ValueBytes.bigEndian(data, at, length) * unit(2 * length);
    }

    /** Reads the fraction whose point stands at this place, unless the text ends there. */
    static int printedMicros(byte[] text, int point) {
        int digits = text.length - point - 1;
        return digits <= 0 ? 0 : (int) ValueBytes.parseUnsigned(text, point + 1, digits) * unit(digits);
    }

    /** Reads {@code H:MM:SS}, with any number of digits for the hours, as seconds. */
    static int printedSeconds(byte[] text, int at, int hourDigits) {
        int minutes = at + hourDigits + 1;
        return seconds(
                ValueBytes.parseUnsigned(text, at, hourDigits),
                ValueBytes.parseUnsigned(text, minutes, 2),
                ValueBytes.parseUnsigned(text, minutes + 3, 2));
    }

    /** Reads hours, minutes and seconds that are packed with six bits each for the latter two. */
    static int packedSeconds(long packed) {
        return seconds(packed >> 12, packed >> 6 & 63, packed & 63);
    }

    /** Reads the decimal number HHMMSS. */
    static int decimalSeconds(long number) {
        return seconds(number / 10_000, number / 100 % 100, number % 100);
    }

    private static int seconds(long hours, long minutes, long seconds) {
        ValueBytes.require(hours < 1000 && minutes < 60 && seconds < 60, "a time is out of range");
        return (int) (hours * 3600 + minutes * 60 + seconds);
    }

    static void append(int seconds, int micros, int digits, ValueWriter out) {
        int hours = seconds / 3600;
        out.digits(hours, hours > 99 ? 3 : 2).append(':').digits(seconds / 60 % 60, 2);
        out.append(':').digits(seconds % 60, 2);
        if (digits > 0) {
            out.append('.').digits(micros / unit(digits), digits);
        }
    }
}
