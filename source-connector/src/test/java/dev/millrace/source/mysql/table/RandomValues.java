package dev.millrace.source.mysql.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SQL literals, with a liking for the edges of each type. */
record RandomValues(Random random) {
    private static final int[] CHARACTERS = "aAbz09 \t\n\r\0\u001a\u001f\u007f\"'\\/%_?,:é€ßÿıЖωשع中漢ｱ한\u2028\uFFFD😀𝄞"
            .codePoints()
            .toArray();

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    int upTo(int most) {
        return random.nextInt(most + 1);
    }

    String some(int least, int most, Supplier<String> item) {
        return Stream.generate(item).limit(least + upTo(most - least)).collect(joining(","));
    }

    String integer(int bits, boolean unsigned) {
        BigInteger span = BigInteger.ONE.shiftLeft(bits);
        BigInteger least = unsigned ? BigInteger.ZERO : span.shiftRight(1).negate();
        BigInteger any = least.add(new BigInteger(bits, random));
        return oneOf(least, least.add(span).subtract(BigInteger.ONE), any, any, any.shiftRight(upTo(bits)))
                .toString();
    }

    String decimal(int precision, int scale, boolean unsigned) {
        BigInteger limit = BigInteger.TEN.pow(oneOf(precision, upTo(precision)));
        BigInteger digits = oneOf(limit.subtract(BigInteger.ONE), new BigInteger(256, random).mod(limit));
        return new BigDecimal(unsigned || random.nextBoolean() ? digits : digits.negate(), scale).toPlainString();
    }

    String floating(boolean single) {
        double any = single ? Float.intBitsToFloat(random.nextInt()) : Double.longBitsToDouble(random.nextLong());
        double edge = single
                ? oneOf(Float.MAX_VALUE, Float.MIN_VALUE, Float.MIN_NORMAL, 0.1f)
                : oneOf(Double.MAX_VALUE, Double.MIN_VALUE, Double.MIN_NORMAL, 1e23, 0.1 + 0.2);
        double modest = oneOf(random.nextGaussian(), (double) upTo(99)) * Math.pow(10, upTo(40) - 20);
        String text = Double.toString(oneOf(Double.isFinite(any) ? any : 0, edge, modest, modest, -0.0));
        return text.contains("E") ? text : text + "E0";
    }

    String date() {
        return "%04d-%02d-%02d"
                .formatted(oneOf(0, 1, 1582, 1900, 2000, 9999, upTo(9999)), oneOf(2, upTo(12)), oneOf(29, upTo(31)));
    }

    String clock(int mostHours, int digits) {
        String fraction = "%06d".formatted(oneOf(0, 999_999, upTo(999_999))).substring(0, digits);
        return "%02d:%02d:%02d.%s0"
                .formatted(oneOf(0, mostHours, upTo(mostHours)), oneOf(0, upTo(58)), oneOf(0, upTo(59)), fraction);
    }

    String bytes(int most) {
        byte[] bytes = new byte[oneOf(most, upTo(most))];
        random.nextBytes(bytes);
        Arrays.fill(bytes, upTo(bytes.length), bytes.length, oneOf((byte) 0, (byte) ' '));
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }

    String characters(int most) {
        int variety = oneOf(5, CHARACTERS.length);
        return IntStream.range(0, oneOf(most, upTo(most)))
                .mapToObj(unused -> Character.toString(CHARACTERS[random.nextInt(variety)]))
                .collect(joining());
    }

    static String quoted(String text) {
        return "_utf8mb4 x'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }

    /** With {@code opaque}, SQL values that JSON has no type for are among them. */
    String json(int depth, boolean opaque) {
        return switch (upTo(depth > 0 ? 9 : 5)) {
            case 0 -> oneOf("NULL", "TRUE", "FALSE");
            case 1 -> integer(oneOf(8, 16, 32, 64), random.nextBoolean());
            case 2 -> floating(false);
            case 3 -> quoted(characters(oneOf(3, 200)));
            case 4 ->
                upTo(30) == 0 ? "REPEAT('large', 14000)" : "CAST(" + integer(oneOf(16, 32), true) + " AS UNSIGNED)";
            case 5 ->
                !opaque
                        ? decimal(20, 5, false)
                        : oneOf(
                                decimal(40, upTo(30), false),
                                bytes(100),
                                "DATE'2024-05-06'",
                                "TIME'" + oneOf("", "-") + clock(838, 5) + "'",
                                "TIMESTAMP'1000-01-02 " + clock(23, 5) + "'");
            case 6, 7 -> "JSON_ARRAY(" + some(0, 5, () -> json(depth - 1, opaque)) + ")";
            default ->
                IntStream.range(0, upTo(5))
                        .mapToObj(i -> quoted(characters(4) + "k".repeat(i) + i) + "," + json(depth - 1, opaque))
                        .collect(joining(",", "JSON_OBJECT(", ")"));
        };
    }

    /** Well-known text. */
    String shape(String type) {
        Supplier<String> point = () -> (upTo(1600) - 800) / 10.0 + " " + (upTo(1600) - 800) / 10.0;
        Supplier<String> line = () -> "(" + some(2, 4, point) + ")";
        Supplier<String> polygon = () -> "(" + some(1, 2, () -> "(0 0," + some(2, 4, point) + ",0 0)") + ")";
        Supplier<String> simple =
                () -> oneOf("POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON");
        return switch (type) {
            case "GEOMETRY" -> shape(oneOf(simple.get(), "GEOMETRYCOLLECTION"));
            case "POINT" -> type + "(" + point.get() + ")";
            case "LINESTRING", "MULTIPOINT" -> type + line.get();
            case "POLYGON" -> type + polygon.get();
            case "MULTILINESTRING" -> type + "(" + some(1, 3, line) + ")";
            case "MULTIPOLYGON" -> type + "(" + some(1, 3, polygon) + ")";
            default -> type + "(" + some(1, 3, () -> shape(simple.get())) + ")";
        };
    }
}
