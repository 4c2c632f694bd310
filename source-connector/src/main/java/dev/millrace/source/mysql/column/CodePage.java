package dev.millrace.source.mysql.column;

import static java.util.stream.Collectors.joining;

import dev.millrace.source.mysql.connection.ResultRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * A charset that is not Unicode. We ask the server for its conversion tables, because Java lacks some of the charsets
 * and differs from the server in hundreds of places.
 */
final class CodePage implements MySqlCharset {
    /** Each row has a code, its character as utf32, and the code that this converts back to, all in hex. */
    private static final String QUERY = """
            SELECT code, HEX(CONVERT(CONVERT(UNHEX(code) USING %1$s) USING utf32)),
                HEX(CONVERT(CONVERT(CONVERT(UNHEX(code) USING %1$s) USING utf32) USING %1$s))
            FROM (SELECT CONCAT(%2$s) code FROM %3$s) codes""";

    private static final int GB18030_FIRST_SUPPLEMENTARY = 0x90;

    private final String name;
    private final Scheme scheme;
    private final int[] shortCodes = new int[1 << 16];
    private final Map<Integer, Integer> longCodes = new HashMap<>();
    private final Map<Integer, byte[]> codesByCharacter = new HashMap<>();
    private final boolean[] standsForItself = new boolean[256];

    private CodePage(String name, Scheme scheme) {
        this.name = name;
        this.scheme = scheme;
        Arrays.fill(shortCodes, '?');
    }

    static CodePage learn(Connection connection, String name) throws SQLException {
        CodePage page = new CodePage(name, Scheme.of(name));
        for (String ranges : page.scheme.ranges()) {
            for (ResultRow row : ResultRow.all(connection, query(name, ranges.split(" ", -1)))) {
                String code = row.get(0);
                page.add(HexFormat.of().parseHex(code), row.get(1), code.equalsIgnoreCase(row.get(2)));
            }
        }
        return page;
    }

    /** Asks about every sequence that has one byte from each range. */
    private static String query(String name, String[] ranges) {
        StringJoiner bytes = new StringJoiner(", ");
        StringJoiner tables = new StringJoiner(", ");
        for (int i = 0; i < ranges.length; i++) {
            bytes.add("t" + i + ".b");
            tables.add(IntStream.rangeClosed(
                            HexFormat.fromHexDigits(ranges[i], 0, 2), HexFormat.fromHexDigits(ranges[i], 3, 5))
                    .mapToObj(value -> "SELECT '" + HexFormat.of().toHexDigits((byte) value) + "' b")
                    .collect(joining(" UNION ALL ", "(", ") t" + i)));
        }
        return QUERY.formatted(name, bytes, tables);
    }

    private void add(byte[] code, String utf32, boolean convertsBack) {
        if (utf32.length() != 8) {
            return;
        }
        int number = (int) ValueBytes.bigEndian(code, 0, code.length);
        int character = MySqlCharset.scalarOrReplacement(HexFormat.fromHexDigits(utf32));
        if (code.length <= 2) {
            shortCodes[number] = character;
        } else {
            longCodes.put(number, character);
        }
        if (convertsBack) {
            codesByCharacter.put(character, code);
        }
        if (convertsBack && number == character && character < 0x80) {
            standsForItself[number] = true;
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public int width(byte[] data, int at, int end) {
        int width = scheme.width(data[at] & 0xFF, at + 1 < end ? data[at + 1] & 0xFF : 0);
        return width <= end - at ? width : 1;
    }

    @Override
    public int decode(byte[] data, int at, int width) {
        int number = (int) ValueBytes.bigEndian(data, at, width);
        if (width <= 2) {
            return shortCodes[number];
        }
        int lead = (data[at] & 0xFF) - GB18030_FIRST_SUPPLEMENTARY;
        if (width == 4 && lead >= 0) {
            int index =
                    ((lead * 10 + data[at + 1] - '0') * 126 + (data[at + 2] & 0xFF) - 0x81) * 10 + data[at + 3] - '0';
            int character = Character.MIN_SUPPLEMENTARY_CODE_POINT + index;
            return Character.isSupplementaryCodePoint(character) ? character : '?';
        }
        return longCodes.getOrDefault(number, (int) '?');
    }

    @Override
    public byte[] encode(int character) {
        int index = character - Character.MIN_SUPPLEMENTARY_CODE_POINT;
        if (scheme == Scheme.GB18030 && index >= 0) {
            return new byte[] {
                (byte) (GB18030_FIRST_SUPPLEMENTARY + index / 12_600),
                (byte) ('0' + index / 1260 % 10),
                (byte) (0x81 + index / 10 % 126),
                (byte) ('0' + index % 10)
            };
        }
        return codesByCharacter.getOrDefault(character, new byte[0]);
    }

    @Override
    public boolean isPlainAscii(byte[] data, int at, int length) {
        for (int i = at; i < at + length; i++) {
            if (!standsForItself[data[i] & 0xFF]) {
                return false;
            }
        }
        return true;
    }

    /** Which sequences of bytes can be a character. */
    private enum Scheme {
        SINGLE_BYTE,
        DOUBLE_BYTE,
        SHIFT_JIS,
        EUC_JP,
        GB18030;

        static Scheme of(String charset) {
            return switch (charset) {
                case "big5", "euckr", "gb2312", "gbk" -> DOUBLE_BYTE;
                case "sjis", "cp932" -> SHIFT_JIS;
                case "ujis", "eucjpms" -> EUC_JP;
                case "gb18030" -> GB18030;
                default -> SINGLE_BYTE;
            };
        }

        /** The byte ranges to ask the server about. GB18030's codes beyond these follow Unicode's order. */
        List<String> ranges() {
            return switch (this) {
                case SINGLE_BYTE -> List.of("00-FF");
                case DOUBLE_BYTE, SHIFT_JIS -> List.of("00-FF", "81-FE 40-FE");
                case EUC_JP -> List.of("00-FF", "8E-FE A0-FE", "8F-8F A1-FE A1-FE");
                case GB18030 -> List.of("00-FF", "81-FE 40-FE", "81-84 30-39 81-FE 30-39");
            };
        }

        int width(int first, int second) {
            if (first < 0x80) {
                return 1;
            }
            return switch (this) {
                case SINGLE_BYTE -> 1;
                case DOUBLE_BYTE -> 2;
                case SHIFT_JIS -> first >= 0xA0 && first <= 0xDF ? 1 : 2;
                case EUC_JP -> first == 0x8F ? 3 : 2;
                case GB18030 -> second >= '0' && second <= '9' ? 4 : 2;
            };
        }
    }
}
