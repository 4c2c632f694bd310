package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Jackson is the judge of what is JSON. */
class JsonCursorTest {
    private static final String[] PIECES = {
        "{", "}", "[", "]", ",", ":", "\"", "\\", "\\u00e9", "\\u12", "\\n", "\\x", " ", "\n", "\t", "\0", "\u001f",
                "0",
        "7", "-", "+", ".", "e", "E", "true", "false", "null", "nul", "é", "海", "😀", "plain text", "/", "\u007f", "!",
                "#"
    };

    private final Random random = new Random(7);

    @Test
    void itTakesExactlyWhatJacksonTakes() throws IOException {
        int taken = 0;
        for (int round = 0; round < 100_000; round++) {
            StringBuilder text = new StringBuilder(value(3));
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length() + 1);
                text.replace(at, Math.min(text.length(), at + random.nextInt(2)), piece());
            }
            byte[] json = text.toString().getBytes(UTF_8);
            boolean valid = catchThrowable(() -> parse(json)) == null;
            Throwable thrown = catchThrowable(() -> skipWhole(json));
            assertThat(thrown == null).as(text.toString()).isEqualTo(valid);
            assertThat(thrown == null || thrown instanceof IOException).isTrue();
            taken += valid ? 1 : 0;
        }
        assertThat(taken).isBetween(30_000, 70_000);
    }

    @Test
    void aStringReadsAsItWasWrittenAndNothingBeyondItsRangeIsRead() throws IOException {
        for (int round = 0; round < 20_000; round++) {
            String text = text();
            byte[] json = Json.MAPPER.writeValueAsBytes(text);
            assertThat(new JsonCursor(json).string()).isEqualTo(text);
            assertThat(catchThrowable(new JsonCursor(json, 0, json.length - 1)::string))
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void brokenUtf8IsRefused() {
        byte[] whole = "\"海 and more\"".getBytes(UTF_8);
        for (int at = 1; at <= 3; at++) {
            byte[] broken = Arrays.copyOf(whole, whole.length);
            broken[at] = 'x';
            assertThat(catchThrowable(new JsonCursor(broken)::string)).isInstanceOf(IOException.class);
        }
    }

    @Test
    void anIntegerIsExactOrRefused() throws IOException {
        for (int round = 0; round < 50_000; round++) {
            BigInteger near =
                    BigInteger.ONE.shiftLeft(random.nextInt(70)).add(BigInteger.valueOf(random.nextInt(5) - 2));
            BigInteger number = random.nextBoolean() ? near : near.negate();
            JsonCursor in = new JsonCursor(number.toString().getBytes(UTF_8));
            if (number.bitLength() < Long.SIZE) {
                assertThat(in.integer()).isEqualTo(number.longValueExact());
            } else {
                assertThat(catchThrowable(in::integer)).isInstanceOf(IOException.class);
            }
        }
    }

    private static void skipWhole(byte[] json) throws IOException {
        JsonCursor in = new JsonCursor(json);
        in.skip();
        in.requireEnd();
    }

    private static void parse(byte[] json) throws IOException {
        try (JsonParser in = Json.FACTORY.createParser(new String(json, UTF_8))) {
            assertThat(in.nextToken()).isNotNull();
            in.skipChildren().finishToken();
            assertThat(in.nextToken()).isNull();
        }
    }

    private String value(int depth) throws IOException {
        return switch (random.nextInt(depth == 0 ? 4 : 7)) {
            case 0 -> Json.MAPPER.writeValueAsString(text());
            case 1 -> Long.toString(random.nextLong() >> random.nextInt(64));
            case 2 -> Double.toString(random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20));
            case 3 -> random.nextBoolean() ? "null" : Boolean.toString(random.nextBoolean());
            case 4 -> random.nextBoolean() ? "[]" : "{ }";
            case 5 -> "[" + value(depth - 1) + ", " + value(depth - 1) + "]";
            default -> "{\"a\":" + value(depth - 1) + ",\"b\" : " + value(depth - 1) + "}";
        };
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        for (int pieces = random.nextInt(12); pieces > 0; pieces--) {
            text.append(piece());
        }
        return text.toString();
    }

    private String piece() {
        return PIECES[random.nextInt(PIECES.length)];
    }
}
