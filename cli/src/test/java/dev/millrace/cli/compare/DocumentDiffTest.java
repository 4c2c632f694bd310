package dev.millrace.cli.compare;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DocumentDiffTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a': 10.00, 'b': 1}           | {'b': 1, 'a': 1e1}             | false | ``
            {'a': 18446744073709551615}    | {'a': 18446744073709551614}    | false | a
            {'a': 0.10000000000000000001}  | {'a': 0.1}                     | false | a
            {'a': 1}                       | {'a': '1'}                     | false | a
            {'a': null}                    | {}                             | false | ``
            {'a': []}                      | {'b': false}                   | false | a,b
            {'a': [1, 2]}                  | {'a': [2, 1]}                  | false | a
            {'a': {'x': null}}             | {'a': {'y': null}}             | false | a
            {'a': [{'x': 1, 'y': null}]}   | {'a': [{'x': 1.0}]}            | true  | ``
            """)
    void comparesByValue(String one, String other, boolean embedsRows, String differing) throws IOException {
        assertThat(String.join(",", DocumentDiff.differing(json(one), json(other), embedsRows)))
                .isEqualTo(differing);
    }

    @Test
    void aVectorMayComeBackAsFloats() throws IOException {
        JsonNode written = json("[0.123456789012, 0, -3]");
        assertThat(DocumentDiff.isSameVector(written, json("[0.12345679, 0.0, -3.0000002]")))
                .isTrue();
        assertThat(DocumentDiff.isSameVector(written, json("[0.12346, 0, -3]"))).isFalse();
        assertThat(DocumentDiff.isSameVector(written, json("null"))).isFalse();
    }

    @Test
    void removesByNameOrPath() throws IOException {
        JsonNode document = json("{'a.b': 1, 'a': [{'b': 2, 'c': 3}], 'b': 4}");
        DocumentDiff.remove(document, "a.b");
        assertThat(document).isEqualTo(json("{'a': [{'c': 3}], 'b': 4}"));
    }

    private static JsonNode json(String text) throws IOException {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }
}
