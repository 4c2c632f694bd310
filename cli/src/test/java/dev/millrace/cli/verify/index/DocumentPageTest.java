package dev.millrace.cli.verify.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.sink.flow.DocumentAddress;
import dev.millrace.sink.flow.RequestFailedException;
import java.io.IOException;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentPageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a':1,'_origin':{'seq':1}}          | {'a':1
            {'a':1,'_origin':{'seq':1},'b':2}    | {'a':1,'_origin':{'seq':1},'b':2}
            {'a':{'b':1,'_origin':{}}}           | {'a':{'b':1,'_origin':{}}}
            {}                                   | {}
            """)
    void leavesOutOnlyAnOriginThatEndsTheDocument(String source, String content) throws IOException {
        IndexedDocument hit = Objects.requireNonNull(
                hits("{'hits':{'hits':[{'_index':'i','_id':'1','_version':5,'_source':" + source + "}]}}")
                        .all()
                        .get(0));
        assertThat(new String(hit.json(), 0, hit.contentLength(), UTF_8)).isEqualTo(content.replace('\'', '"'));
    }

    @Test
    void keepsThePlacesOfDocumentsThatAreAbsent() throws IOException {
        DocumentPage hits =
                hits("{'docs':[{'_id':'1','found':false},{'_id':'2','error':{'type':'index_not_found_exception'}},"
                        + "{'_index':'i','_id':'3','_routing':'r','_version':9000000000000000000,'_source':{}}]}");
        assertThat(hits.all())
                .extracting(hit -> hit == null ? null : hit.address())
                .containsExactly(null, null, new DocumentAddress("i", "3", "r"));
    }

    @Test
    void readsADocumentThatSomeoneWroteWithComments() throws IOException {
        DocumentPage page = hits("{'docs':[{'_index':'i','_id':'1','_version':2,'_source':{'a':1 /* mended */}}]}");
        assertThat(Objects.requireNonNull(page.all().get(0)).source()).hasToString("{\"a\":1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'timed_out':true,'hits':{'hits':[]}}",
                "{'_shards':{'total':2,'successful':1},'hits':{'hits':[]}}",
                "{'docs':[{'_id':'2','error':{'type':'no_shard_available_action_exception'}}]}",
                "{'hits':{'hits':[{'_id':'1'",
                "{}"
            })
    void takesNoPartialAnswerForAWholeOne(String reply) {
        assertThatThrownBy(() -> hits(reply)).isInstanceOfAny(RequestFailedException.class, IOException.class);
    }

    private static DocumentPage hits(String reply) throws IOException {
        byte[] body = reply.replace('\'', '"').getBytes(UTF_8);
        return DocumentPage.of(new RawSearchReply(200, body, body.length));
    }
}
