package dev.millrace.cli.reindex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.testbed.Json;
import org.junit.jupiter.api.Test;

class IndexChangesTest {
    private static final JsonNode OLD = Json.parse("""
            {"settings": {"index.uuid": "u", "index.version.created": "8", "index.blocks.write": "true",
                          "index.number_of_shards": "1", "index.number_of_replicas": "2",
                          "index.analysis.analyzer.a.tokenizer": "standard"},
             "mappings": {"dynamic": "strict", "properties": {
                 "a": {"type": "long", "ignore_malformed": true}, "b": {"type": "long"}, "c": {"type": "long"}}}}""");

    @Test
    void changesWhatItNamesAndKeepsTheRest() {
        IndexChanges changes = changes("""
                {"settings": {"number_of_shards": 3, "index": {"analysis": null, "codec": "best_compression"}},
                 "mappings": {"properties": {"a": {"type": "keyword"}, "b": null}}}""", false);

        assertThat(changes.successorOf(OLD)).isEqualTo(Json.parse("""
                {"settings": {"index.number_of_shards": 3, "index.number_of_replicas": "2",
                              "index.codec": "best_compression", "index.hidden": true},
                 "mappings": {"dynamic": "strict", "properties": {"a": {"type": "keyword"}, "c": {"type": "long"},
                     "_origin": {"type": "object", "dynamic": false}}}}"""));
    }

    @Test
    void aFreshOneTakesNothing() {
        assertThat(changes("{}", true).successorOf(OLD)).isEqualTo(Json.parse("""
                {"settings": {"index.hidden": true},
                 "mappings": {"properties": {"_origin": {"type": "object", "dynamic": false}}}}"""));
    }

    @Test
    void refusesABareMapping() {
        assertThatThrownBy(() -> changes("{\"properties\": {}}", false)).hasMessageContaining("mappings.properties");
    }

    private static IndexChanges changes(String changes, boolean fresh) {
        return new IndexChanges((ObjectNode) Json.parse(changes), fresh);
    }
}
