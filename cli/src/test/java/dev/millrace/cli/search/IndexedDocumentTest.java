package dev.millrace.cli.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sink.api.model.DocumentAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexedDocumentTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a':1,'_origin':{'seq':1}}          | {'a':1
            {'a':1,'_origin':{'seq':1},'b':2}    | {'a':1,'_origin':{'seq':1},'b':2}
            {'a':{'b':1,'_origin':{}}}           | {'a':{'b':1,'_origin':{}}}
            {}                                   | {}
            """)
    void leavesOutOnlyAnOriginThatEndsTheDocument(String source, String content) {
        IndexedDocument hit = new IndexedDocument(
                new DocumentAddress("i", "1", null),
                5,
                source.replace('\'', '"').getBytes(UTF_8));
        assertThat(new String(hit.json(), 0, hit.contentLength(), UTF_8)).isEqualTo(content.replace('\'', '"'));
    }
}
