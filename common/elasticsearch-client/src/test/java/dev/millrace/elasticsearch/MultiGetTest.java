package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MultiGetTest {
    @Test
    void keepsThePlacesOfDocumentsThatAreAbsent() {
        Map<MultiGet.Key, SearchHits.Hit> found = existing(
                3,
                "{'docs':[{'_id':'1','found':false},{'_id':'2','error':{'type':'index_not_found_exception'}},"
                        + "{'_index':'i','_id':'3','_routing':'r','_version':9000000000000000000,'_source':{}}]}");
        assertThat(found.keySet()).extracting(MultiGet.Key::tag).containsExactly(2);
        assertThat(found.values())
                .map(hit -> List.of(hit.index(), hit.id(), hit.routing()))
                .containsExactly(List.of("i", "3", "r"));
    }

    @Test
    void readsADocumentThatSomeoneWroteWithComments() {
        assertThat(existing(1, "{'docs':[{'_index':'i','_id':'1','_version':2,'_source':{'a':1 /* mended */}}]}")
                        .values())
                .map(hit -> hit.parseSource().toString())
                .containsExactly("{\"a\":1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'timed_out':true,'hits':{'hits':[{'_id':'1'}]}}",
                "{'_shards':{'total':2,'successful':1},'hits':{'hits':[{'_id':'1'}]}}",
                "{'docs':[{'_id':'2','error':{'type':'no_shard_available_action_exception'}}]}",
                "{'docs':[]}",
                "{'hits':{'hits':[{'_id':'1'",
                "{}"
            })
    void takesNoPartialAnswerForAWholeOne(String reply) {
        assertThatThrownBy(() -> existing(1, reply))
                .isInstanceOfSatisfying(
                        SearchException.class, e -> assertThat(e.isRetriable()).isTrue());
    }

    private static Map<MultiGet.Key, SearchHits.Hit> existing(int keys, String reply) {
        byte[] body = reply.replace('\'', '"').getBytes(UTF_8);
        return MultiGet.existing(
                IntStream.range(0, keys)
                        .mapToObj(tag -> new MultiGet.Key(tag, "i", "" + (tag + 1), null))
                        .toList(),
                SearchHits.of(new RawSearchReply(200, body, body.length)).all());
    }
}
