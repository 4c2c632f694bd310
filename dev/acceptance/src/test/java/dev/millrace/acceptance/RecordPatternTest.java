package dev.millrace.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordPatternTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                  | {"op": "c"}                 | true
            {}                  | {"op": "m"}                 | false
            {}                  | null                        | false
            null                | null                        | true
            {"op": "m"}         | {"op": "m"}                 | true
            {"after": {"a": 1}} | {"after": {"a": 1, "b": 2}} | true
            {"after": {"a": 1}} | {"after": {"a": "1"}}       | false
            {"before": null}    | {"after": {}}               | false
            """)
    void matchesValuesThatContainIt(String pattern, String value, boolean matches) {
        assertThat(RecordPattern.parse(pattern).matches(Json.parse(value))).isEqualTo(matches);
    }
}
