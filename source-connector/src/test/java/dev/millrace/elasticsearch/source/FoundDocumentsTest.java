package dev.millrace.elasticsearch.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.source.emit.UnavailableException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoundDocumentsTest {
    private static final String REPLY =
            "{\"took\":1,\"timed_out\":false,\"_shards\":{\"total\":1,\"successful\":1,\"failed\":0},"
                    + "\"hits\":{\"max_score\":null,\"hits\":[%s]}}";
    private static final String HIT = "{\"_index\":\"i\",\"_id\":\"a\\\"\",\"_source\":%s,\"sort\":[%d]}";
    private static final List<String> SCALARS =
            List.of("1.50", "-0.0", "1e400", "null", "true", "\"}\\\"é😀\"", "\"\\ud800\"");

    @Test
    void cutsOutEachSourceByteForByte() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            List<String> sources = Stream.generate(() -> object(random, 3))
                    .limit(1 + random.nextInt(4))
                    .toList();
            String hits = sources.stream()
                    .map(source -> HIT.formatted(source, source.length()))
                    .collect(Collectors.joining(","));

            FoundDocuments read = parse(REPLY.formatted(hits).getBytes(UTF_8));

            assertThat(read.documents())
                    .as("seed %d", seed)
                    .map(document -> new String(document.after(), UTF_8))
                    .isEqualTo(sources);
            assertThat(read.documents().get(0).key()).hasToString("{\"_id\":\"a\\\"\",\"_routing\":null}");
            assertThat(read.lastSort().path(0).asInt())
                    .isEqualTo(sources.get(sources.size() - 1).length());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"timed_out\":false | \"timed_out\":true",
                "\"took\":1 | \"terminated_early\":true",
                "\"failed\":0 | \"failed\":1",
                "\"successful\":1 | \"successful\":0",
                "\"total\":1,\"successful\":1 | \"total\":0,\"successful\":0",
                "\"hits\":[ | \"misses\":[",
                "\"_id\" | \"id\""
            })
    void takesNoPartialReplyForAPage(String whole, String partial) {
        byte[] reply =
                REPLY.formatted(HIT.formatted("{}", 1)).replace(whole, partial).getBytes(UTF_8);

        assertThatThrownBy(() -> parse(reply)).isInstanceOf(UnavailableException.class);
    }

    @Test
    void takesNoReplyThatIsCutOffAndQuotesNoneOfIt() {
        byte[] reply = REPLY.formatted(HIT.formatted("{\"a\": \"secret\"}", 1)).getBytes(UTF_8);
        for (int length = 0; length < reply.length; length++) {
            byte[] cut = Arrays.copyOf(reply, length);

            assertThatThrownBy(() -> parse(cut))
                    .isInstanceOf(UnavailableException.class)
                    .hasNoCause()
                    .hasMessageNotContaining("secret");
        }
    }

    private static String object(Random random, int depth) {
        return Stream.of("hits", "_source", "sort", "_id")
                .filter(name -> random.nextBoolean())
                .map(name -> "\"" + name + "\" :" + value(random, depth))
                .collect(Collectors.joining(",\n", "{", " }"));
    }

    private static String value(Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(3)) {
            case 0 -> SCALARS.get(random.nextInt(SCALARS.size()));
            case 1 -> "[" + value(random, depth - 1) + ", " + value(random, depth - 1) + "]";
            default -> object(random, depth - 1);
        };
    }

    /** What lies past a reply's length is left over from an earlier one. */
    private static FoundDocuments parse(byte[] reply) {
        byte[] roomy = Arrays.copyOf(reply, reply.length + 4);
        Arrays.fill(roomy, reply.length, roomy.length, (byte) '}');
        return FoundDocuments.in(new RawSearchReply(200, roomy, reply.length), "i", SearchHits::of);
    }
}
