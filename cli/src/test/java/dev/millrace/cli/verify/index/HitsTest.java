package dev.millrace.cli.verify.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cli.console.Failure;
import dev.millrace.sink.flow.Address;
import java.io.IOException;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HitsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a':1,'_origin':{'seq':1}}          | {'a':1
            {'a':1,'_origin':{'seq':1},'b':2}    | {'a':1,'_origin':{'seq':1},'b':2}
            {'a':{'b':1,'_origin':{}}}           | {'a':{'b':1,'_origin':{}}}
            {}                                   | {}
            """)
    void leavesOutOnlyAnOriginThatEndsTheDocument(String source, String content) throws IOException {
        Hit hit = Objects.requireNonNull(
                hits("{'hits':{'hits':[{'_index':'i','_id':'1','_version':5,'_source':" + source + "}]}}")
                        .all()
                        .get(0));
        assertThat(new String(hit.json(), 0, hit.contentLength(), UTF_8)).isEqualTo(content.replace('\'', '"'));
    }

    @Test
    void keepsThePlacesOfDocumentsThatAreAbsent() throws IOException {
        Hits hits = hits("{'docs':[{'_id':'1','found':false},{'error':{'type':'index_not_found_exception'}},"
                + "{'_index':'i','_id':'3','_routing':'r','_version':9000000000000000000,'_source':{}}]}");
        assertThat(hits.all())
                .extracting(hit -> hit == null ? null : hit.address())
                .containsExactly(null, null, new Address("i", "3", "r"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'timed_out':true,'hits':{'hits':[]}}",
                "{'_shards':{'total':2,'successful':1},'hits':{'hits':[]}}",
                "{'docs':[{'error':{'type':'no_shard_available_action_exception'}}]}",
                "{'hits':{'hits':[{'_id':'1'",
                "{}"
            })
    void takesNoPartialAnswerForAWholeOne(String reply) {
        assertThatThrownBy(() -> hits(reply)).isInstanceOfAny(Failure.class, IOException.class);
    }

    private static Hits hits(String reply) throws IOException {
        return new Hits(reply.replace('\'', '"').getBytes(UTF_8));
    }
}
