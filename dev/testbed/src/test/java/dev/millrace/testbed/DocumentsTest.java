package dev.millrace.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DocumentsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a": 1, "b": 2}                | {"a": 1, "b": 3}                | want {"b":2}, got {"b":3}
            {"a": true}                     | {"a": 1}                        | want {"a":true}, got {"a":1}
            {"a": "1"}                      | {"a": 1}                        | want {"a":"1"}, got {"a":1}
            {"a": null}                     | {}                              | want {"a":null}, got {}
            {"a": [1, 2]}                   | {"a": [2, 1]}                   | want {"a":[1,2]}, got {"a":[2,1]}
            {"a": 0.12345678901234567891}   | {"a": 0.12345678901234567892}   | got {"a":0.12345678901234567892}
            """)
    void namesTheFieldsThatDiffer(String want, String got, String report) {
        assertThat(one(want).differenceFrom(one(got)).orElseThrow())
                .startsWith("1 wrong; id 1")
                .endsWith(report);
    }

    @Test
    void reportsMissingAndSurplusDocuments() {
        Documents none = new Documents(Map.of());
        assertThat(one("{}").differenceFrom(none)).contains("1 wrong; id 1: want {}, got no document");
        assertThat(none.differenceFrom(one("{}"))).contains("1 wrong; id 1: want no document, got {}");
    }

    @Test
    void comparesNumbersByValue() {
        assertThat(one("{\"a\": [1.50, 2]}").differenceFrom(one("{\"a\": [1.5, 2.0]}")))
                .isEmpty();
    }

    private static Documents one(String json) {
        return new Documents(Map.of("1", Json.parse(json)));
    }
}
