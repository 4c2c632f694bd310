package dev.millrace.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatternListTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            shop\\.t                   ; shop.t      ; true
            shop\\.t                   ; shop.t2     ; false
            shop\\.t                   ; myshop.t    ; false
            a|b                        ; ab          ; false
            SHOP\\.É                   ; shop.é      ; true
            x, t_\\d{1,3}, y           ; t_12        ; true
            t_\\d{2,}                  ; t_1234      ; true
            a\\,b                      ; a,b         ; true
            a\\,b                      ; b           ; false
            a\\\\,b                    ; b           ; true
            """)
    void matchesWholeNamesInAnyLetterCase(String list, String name, boolean matches) {
        assertThat(PatternList.of(list).matches(name)).isEqualTo(matches);
    }

    @Test
    void aListOfNothingMatchesNothing() {
        PatternList none = PatternList.of(" ,\r\n,");
        assertThat(none.isEmpty()).isTrue();
        assertThat(none.matches("")).isFalse();
    }

    @Test
    void spacingNeverChangesTheItems() {
        Random random = new Random(5);
        List<String> patterns = List.of("a\\.b", ".*", "t{1,2}", "t{3,}", "a\\,b", "a b", "(x|y)", "7", "a\\\\");
        List<String> gaps = List.of(",", " , ", ",\r\n", "\t,,");
        for (int round = 0; round < 1_000; round++) {
            List<String> items = random.ints(random.nextInt(5), 0, patterns.size())
                    .mapToObj(patterns::get)
                    .toList();
            String list = items.stream()
                    .map(item -> item + gaps.get(random.nextInt(gaps.size())))
                    .collect(Collectors.joining());
            assertThat(PatternList.of(list).each()).map(Pattern::pattern).isEqualTo(items);
        }
    }

    @Test
    void theValidatorNamesTheBadItemAndTheRemedy() {
        assertThatThrownBy(() -> PatternList.VALIDATOR.ensureValid("tables", "a, *.orders"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("tables", "'*.orders'", "Write .*");
    }
}
