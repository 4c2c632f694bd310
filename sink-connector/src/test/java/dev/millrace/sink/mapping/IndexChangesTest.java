package dev.millrace.sink.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.testbed.Json;
import org.junit.jupiter.api.Test;

class IndexChangesTest {
    private static final IndexDescription OLD = new IndexDescription("old", Json.parse("""
            {"settings": {"index.uuid": "u", "index.version.created": "8", "index.blocks.write": "true",
                          "index.number_of_shards": "1", "index.number_of_replicas": "2",
                          "index.analysis.analyzer.a.tokenizer": "standard"},
             "mappings": {"dynamic": "strict", "_meta": {"team": "search"}, "properties": {
                 "a": {"type": "long", "ignore_malformed": true}, "b": {"type": "long"},
                 "c": {"type": "nested", "properties": {"d": {"type": "long"}, "e": {"type": "long"}}}}}}"""));

    @Test
    void changesWhatItNamesAndKeepsTheRest() {
        assertThat(successor("""
                {"settings": {"number_of_shards": 3, "index": {"analysis": null, "codec": "best_compression"}},
                 "mappings": {"properties": {"a": {"type": "keyword"}, "b": null, "c.d": {"type": "double"}}}}""", false)).isEqualTo(Json.parse("""
                {"settings": {"index.number_of_shards": "3", "index.number_of_replicas": "2",
                              "index.codec": "best_compression", "index.hidden": true},
                 "mappings": {"dynamic": "strict", "_meta": {"team": "search", "millrace": "1/{}"}, "properties": {
                     "a": {"type": "keyword"},
                     "c": {"type": "nested", "properties": {"d": {"type": "double"}, "e": {"type": "long"}}}}}}"""));
    }

    @Test
    void aFreshOneTakesNothing() {
        assertThat(successor("{}", true)).isEqualTo(Json.parse("""
                {"settings": {"index.hidden": true}, "mappings": {"_meta": {"millrace": "1/{}"}, "properties": {}}}"""));
    }

    @Test
    void refusesABareMapping() {
        assertThatThrownBy(() -> successor("{\"properties\": {}}", false)).hasMessageContaining("mappings.properties");
    }

    private static Object successor(String changes, boolean fresh) {
        ObjectNode request = IndexChanges.parse(Json.parse(changes), fresh).successorOf(OLD, new IndexMeta());
        assertThat(request.withObject("/mappings/properties")
                        .remove("_origin")
                        .path("dynamic")
                        .asText())
                .isEqualTo("false");
        return request;
    }
}
