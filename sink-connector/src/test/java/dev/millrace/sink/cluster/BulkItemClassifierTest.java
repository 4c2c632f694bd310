package dev.millrace.sink.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import dev.millrace.sink.mapping.DocumentShape;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BulkItemClassifierTest {
    private static final DocumentAddress ADDRESS = new DocumentAddress("i", "7", null);
    private static final ExternalVersion VERSION = new ExternalVersion(ExternalVersion.Rule.LOWER, 1);
    private static final BulkAction INDEX = new BulkAction(
            ADDRESS,
            VERSION,
            new RowWrite(
                    null,
                    new Destination("t", "i", null, false, null),
                    VERSION,
                    new SinkDocument(new byte[0], DocumentShape.UNKNOWN, 1, null),
                    ADDRESS,
                    null,
                    null,
                    null));

    @ParameterizedTest
    @CsvSource({
        "201, , DONE",
        "409, version_conflict_engine_exception, STALE",
        "400, a_name_of_tomorrow, REJECT",
        "400, index_closed_exception, RETRY",
        "403, cluster_block_exception, RETRY",
        "403, security_exception, STOP",
        "404, index_not_found_exception, RETRY",
        "429, a_name_of_tomorrow, RETRY",
        "500, a_name_of_tomorrow, RETRY",
        "503, unavailable_shards_exception, RETRY"
    })
    void sortsAnItemByItsStatus(int status, String type, Verdict verdict) {
        ObjectNode item = Json.MAPPER.createObjectNode().put("status", status);
        if (type != null) {
            item.putObject("error").put("type", type);
        }
        assertThat(BulkItemClassifier.ofItem(INDEX, item).verdict()).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({"200, RETRY", "302, STOP", "400, STOP", "401, STOP", "404, RETRY", "413, REJECT", "502, RETRY"})
    void sortsAReplyWithoutItems(int status, Verdict verdict) {
        assertThat(outcomes(1, new SearchReply(status, MissingNode.getInstance())))
                .extracting(WriteOutcome::verdict)
                .containsExactly(verdict);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[1:9] failed to parse field [a] of type [integer] in document with id '7'. Preview of field's value: 'private'",
                "Document contains at least one immense term in field=\"a\" (whose prefix is: '[private]')",
                "object mapping for [a] tried to parse field [a] as object, but found a concrete value [private]",
                "For input string: \"field [private] of type [x]\"",
                "failed to parse date field [private] with format [strict_date_optional_time]"
            })
    void namesNoValue(String reason) {
        ObjectNode item = Json.MAPPER.createObjectNode().put("status", 400);
        item.putObject("error").put("type", "x").putObject("caused_by").put("reason", reason);
        assertThat(BulkItemClassifier.ofItem(INDEX, item).reason())
                .contains("id 7")
                .doesNotContain("private");
    }

    @Test
    void findsTheFailedItemInAnyOrder() {
        Random random = new Random(1);
        List<BulkAction> actions = Stream.of("a 1", "a 2", "b 1", "alias 3")
                .map(name -> name.split(" "))
                .map(name -> new BulkAction(new DocumentAddress(name[0], name[1], null), VERSION, INDEX.write()))
                .toList();
        for (int round = 0; round < 200; round++) {
            BulkAction failed = actions.get(random.nextInt(actions.size()));
            List<Object> items = actions.stream()
                    .map(action -> Map.of(
                            "index",
                            Map.of(
                                    "_index",
                                    action.address().index().replace("alias", "behind"),
                                    "_id",
                                    action.address().id(),
                                    "status",
                                    action == failed ? 429 : 201)))
                    .collect(Collectors.toList());
            Collections.shuffle(items, random);
            assertThat(BulkItemClassifier.ofReply(
                            actions, new SearchReply(200, Json.MAPPER.valueToTree(Map.of("items", items)))))
                    .map(WriteOutcome::isSettled)
                    .isEqualTo(actions.stream().map(action -> action != failed).toList());
        }
    }

    @Test
    void aDamagedReplyNeverAcknowledgesAFailedItem() {
        String failed = "{\"index\":{\"status\":429,\"error\":{\"type\":\"x\",\"reason\":\"y\"}}}";
        String whole = "{\"items\":[{\"index\":{\"status\":201}}," + failed + ",{\"index\":{\"status\":200}}]}";
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            int from = random.nextInt(whole.length());
            String damaged = whole.substring(0, from) + whole.substring(random.nextInt(from, whole.length() + 1));
            List<WriteOutcome> outcomes = outcomes(3, new SearchReply(200, parse(damaged)));
            assertThat(outcomes).as(damaged).hasSize(3);
            assertThat(outcomes.get(1).verdict()).as(damaged).isEqualTo(Verdict.RETRY);
        }
    }

    private static List<WriteOutcome> outcomes(int actions, SearchReply reply) {
        try {
            return BulkItemClassifier.ofReply(Collections.nCopies(actions, INDEX), reply);
        } catch (RequestFailedException e) {
            return Collections.nCopies(actions, e.outcome());
        }
    }

    private static JsonNode parse(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }
}
