package dev.millrace.sink.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.core.Origin;
import dev.millrace.sink.Texts;
import dev.millrace.sink.flow.RecordRef;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameTemplateTest {
    @Test
    void fillsInEveryVariable() {
        NameTemplate template = NameTemplate.parse(
                "${topic} ${ Server } ${DB} ${table} ${key} ${partition} ${offset} ${row.id} ${row.a.b}$");
        assertThat(template.render(scope("t", Map.of("id", 0, "a", Map.of("b", true)))))
                .isEqualTo("topic main shop t 7 2 9 7 true$");
    }

    @ParameterizedTest
    @CsvSource({
        "2024-05-06, 2024.05.06-00",
        "2024-05-06T23:08:09.123456, 2024.05.06-23",
        "2024-05-06 23:08:09, 2024.05.06-23",
        "2024-05-06T23:08:09+00:53:28, 2024.05.06-23",
        "86400000, 1970.01.02-00",
        "2024-00-15,"
    })
    void formatsADate(String value, String text) {
        assertThat(NameTemplate.parse("${row.at|yyyy.MM.dd-HH}").render(scope("t", Map.of("at", value))))
                .isEqualTo(text);
    }

    @Test
    void namesAFieldThatIsNoDateWithoutItsValue() {
        assertThatThrownBy(() -> NameTemplate.parse("${row.at|yyyy}").render(scope("t", Map.of("at", "private"))))
                .hasMessage("at holds neither an ISO date nor milliseconds since 1970.")
                .hasNoCause();
    }

    @Test
    void aValueIsNeverReadAsATemplate() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            String value = Texts.next(random, 6);
            assertThat(NameTemplate.parse("<${row.a}>").render(scope("t", Map.of("a", value))))
                    .isEqualTo("<" + value + ">");
        }
    }

    @Test
    void anyValueGivesALegalIndexThatItsPatternFinds() {
        Random random = new Random(2);
        NameTemplate template = IndexNames.parse("${table}x-${row.a}");
        for (int round = 0; round < 5000; round++) {
            TemplateValues scope = scope(Texts.next(random, 4), Map.of("a", Texts.next(random, 8)));
            String name = IndexNames.name(template, scope);
            assertThat(name)
                    .doesNotContainPattern("[\\\\/*?\"<>|,#: \n]|^[-_+.]")
                    .isEqualTo(name.toLowerCase(Locale.ROOT));
            assertThat(name)
                    .matches(Pattern.quote(IndexNames.pattern(template, scope)).replace("*", "\\E(?s).*\\Q"));
        }
    }

    @Test
    void anyTextIsATemplateOrIsRefusedWithAReason() {
        Random random = new Random(3);
        for (int round = 0; round < 5000; round++) {
            String text = Texts.next(random, 2) + "${row." + Texts.next(random, 6);
            Throwable refusal = catchThrowable(
                    () -> assertThat(NameTemplate.parse(text).varies()).isTrue());
            if (refusal != null) {
                assertThat(refusal)
                        .as(text)
                        .isExactlyInstanceOf(IllegalArgumentException.class)
                        .hasMessageEndingWith(".");
            }
        }
    }

    private static TemplateValues scope(String table, Map<String, ?> row) {
        RecordRef recordRef = new RecordRef(new TopicPartition("original", 2), 9);
        return new TemplateValues("topic", new Origin("main", "shop", table), recordRef, Map.of("id", 7), row);
    }
}
