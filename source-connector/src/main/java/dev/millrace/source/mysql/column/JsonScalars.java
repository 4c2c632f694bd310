package dev.millrace.source.mysql.column;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.millrace.source.mysql.connection.ByteReader;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Base64;

/** Prints the numbers and SQL-typed values inside MySQL's JSON as the server does. */
final class JsonScalars {
    /** The server turns to an exponent when the point would stand further than this from the first digit. */
    private static final int MAX_PLAIN_PLACES = 15;

    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});
    private static final TimeType TIME = new TimeType(TimeOfDay.MAX_DIGITS);

    private JsonScalars() {}

    static String print(double value, boolean marksDoubles) {
        ValueBytes.require(Double.isFinite(value), "a JSON number is not finite");
        String text = NumberOutput.toString(value, true);
        if (text.indexOf('E') < 0) {
            return marksDoubles || !text.endsWith(".0") ? text : text.substring(0, text.length() - 2);
        }
        BigDecimal number = new BigDecimal(text);
        BigDecimal oneDigit = number.round(new MathContext(1)); // Java prints two at least: 4.9E-324.
        number = (oneDigit.doubleValue() == value ? oneDigit : number).stripTrailingZeros();
        int point = number.precision() - number.scale();
        if (point > -MAX_PLAIN_PLACES && (point <= MAX_PLAIN_PLACES || number.scale() > 0)) {
            return number.toPlainString() + (marksDoubles && number.scale() <= 0 ? ".0" : "");
        }
        return number.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
    }

    /** Writes a value of an SQL type that JSON lacks. */
    static void writeOpaque(int code, byte[] data, int at, int length, ValueWriter out) {
        switch (code) {
            case BinlogType.DECIMAL -> {
                ValueBytes.require(length > 2, "a JSON decimal is cut short");
                int precision = data[at] & 0xFF;
                int scale = data[at + 1] & 0xFF;
                ValueBytes.require(DecimalType.width(precision, scale) <= length - 2, "a JSON decimal is cut short");
                new DecimalType(precision, scale).write(data, at + 2, out);
            }
            case BinlogType.DATE, BinlogType.OLD_TIME, BinlogType.OLD_DATETIME, BinlogType.OLD_TIMESTAMP -> {
                ValueBytes.require(length == Long.BYTES, "a JSON time has the wrong length");
                writeTemporal(code, ByteReader.littleEndian(data, at, length), out);
            }
            default ->
                out.writeString(
                        "base64:type" + code + ":" + BASE64.encodeToString(Arrays.copyOfRange(data, at, at + length)));
        }
    }

    private static void writeTemporal(int code, long packed, ValueWriter out) {
        long whole = Math.abs(packed) >> 24;
        int micros = (int) (Math.abs(packed) & 0xFFFFFF);
        if (code == BinlogType.OLD_TIME) {
            TIME.write(packed < 0, TimeOfDay.packedSeconds(whole), micros, out);
            return;
        }
        int months = (int) (whole >> 22);
        out.digits(months / 13, 4).append('-').digits(months % 13, 2);
        out.append('-').digits((int) (whole >> 17 & 31), 2);
        if (code != BinlogType.DATE) {
            TimeOfDay.append(TimeOfDay.packedSeconds(whole & 0x1FFFF), micros, TimeOfDay.MAX_DIGITS, out.append(' '));
        }
        out.endString();
    }
}
