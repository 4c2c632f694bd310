package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.core.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A key's bytes decide its partition, so they must be Jackson's exactly. */
class JsonWriterTest {
    private static final int[] CODE_POINT_LIMITS = {0x21, 0x80, 0x80, 0x80, 0x800, 0xD800, 0x110000};

    private final JsonWriter ours = new JsonWriter();

    @Test
    void writesWhatJacksonDoes() throws IOException {
        for (int seed = 0; seed < 3000; seed++) {
            ByteArrayOutputStream want = new ByteArrayOutputStream();
            try (JsonGenerator jackson = Json.FACTORY.createGenerator(want)) {
                writeBoth(new Random(seed), jackson, 3);
            }
            assertThat(ours.take()).as("seed %d", seed).isEqualTo(want.toByteArray());
        }
    }

    @Test
    void takesNothingFromAroundAText() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            String text = text(random);
            byte[] before = text(random).getBytes(UTF_8);
            byte[] all = (new String(before, UTF_8) + text + text(random)).getBytes(UTF_8);

            ours.writeString(all, before.length, text.getBytes(UTF_8).length);

            assertThat(Json.MAPPER.readValue(ours.take(), String.class)).isEqualTo(text);
        }
    }

    @Test
    void compactsWhatMySqlPrints() {
        ours.open('[');
        ours.writeNull();
        ours.writePrinted("{\"a b\": [1.0, \"\\\\\", \" \\\" \\u001f\\u0008\\n é\"], \"raw\": \"\n\037\", \"\": {}}"
                .getBytes(UTF_8));
        ours.close(']');

        assertThat(new String(ours.take(), UTF_8))
                .isEqualTo("[null,{\"a b\":[1.0,\"\\\\\",\" \\\" \\u001F\\b\\n é\"],\"raw\":\"\\n\\u001F\",\"\":{}}]");
    }

    @Test
    void takesOutOnlyTheSpacesBetweenTokens() throws IOException {
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            StringJoiner printed = new StringJoiner(", ", "{", "}");
            ours.open('{');
            for (int left = random.nextInt(6); left > 0; left--) {
                String name = text(random);
                String value = text(random) + " \\\"".substring(random.nextInt(4)) + text(random);
                printed.add(Json.MAPPER.writeValueAsString(name) + ": " + Json.MAPPER.writeValueAsString(value));
                ours.writeRaw(JsonWriter.name(name));
                ours.writeString(value);
            }
            ours.close('}');
            byte[] want = ours.take();

            ours.writePrinted(printed.toString().getBytes(UTF_8));

            assertThat(ours.take()).as("seed %d", seed).isEqualTo(want);
        }
    }

    @Test
    void goesOnAfterAValueTooLargeToKeepRoomFor() {
        ours.writeString("x\n".repeat(1 << 20));
        assertThat(new String(ours.take(), UTF_8)).isEqualTo('"' + "x\\n".repeat(1 << 20) + '"');

        ours.writeNumber(Long.MIN_VALUE);
        assertThat(new String(ours.take(), UTF_8)).isEqualTo("-9223372036854775808");
    }

    private void writeBoth(Random random, JsonGenerator jackson, int depth) throws IOException {
        byte[] text = text(random).getBytes(UTF_8);
        long bits = random.nextLong() >> random.nextInt(Long.SIZE);
        switch (random.nextInt(depth == 0 ? 7 : 14)) {
            case 0 -> {
                ours.writeString(text, 0, text.length);
                jackson.writeUTF8String(text, 0, text.length);
            }
            case 1 -> {
                ours.writeString(Utf8Charset.MB4, text, 0, text.length);
                jackson.writeUTF8String(text, 0, text.length);
            }
            case 2 -> {
                ours.writeNumber(bits);
                jackson.writeNumber(bits);
            }
            case 3 -> {
                ours.writeNumber(Double.longBitsToDouble(bits));
                jackson.writeNumber(Double.longBitsToDouble(bits));
            }
            case 4 -> {
                ours.writeNumber(Float.intBitsToFloat((int) bits));
                jackson.writeNumber(Float.intBitsToFloat((int) bits));
            }
            case 5 -> {
                ours.writeBinary(text, text.length / 3, text.length / 2);
                jackson.writeBinary(text, text.length / 3, text.length / 2);
            }
            case 6 -> {
                ours.writeBoolean(bits < 0);
                jackson.writeBoolean(bits < 0);
            }
            case 7, 8, 9 -> {
                ours.open('[');
                jackson.writeStartArray();
                for (int left = random.nextInt(5); left > 0; left--) {
                    writeBoth(random, jackson, depth - 1);
                }
                ours.close(']');
                jackson.writeEndArray();
            }
            default -> {
                ours.open('{');
                jackson.writeStartObject();
                for (int left = random.nextInt(5); left > 0; left--) {
                    String name = text(random);
                    ours.writeRaw(JsonWriter.name(name));
                    jackson.writeFieldName(name);
                    writeBoth(random, jackson, depth - 1);
                }
                ours.close('}');
                jackson.writeEndObject();
            }
        }
    }

    /** Runs of plain letters, so that the others fall on every place of a word. */
    private static String text(Random random) {
        StringBuilder text = new StringBuilder();
        IntStream.range(0, random.nextInt(8)).forEach(unused -> {
            int character = random.nextInt(CODE_POINT_LIMITS[random.nextInt(CODE_POINT_LIMITS.length)]);
            text.append("a".repeat(random.nextInt(12))).appendCodePoint(MySqlCharset.scalarOrReplacement(character));
        });
        return text.toString();
    }
}
