package dev.millrace.source.mysql.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnAliasesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT id a, t.PIN AS b, c FROM t                                  | b
            select `t`.`pin` AS `a`,concat(`t`.`x`,'pin') AS `b` from `t`      | a
            SELECT TRIM(LEADING '0' FROM pin) 'a', x b FROM t                  | a
            SELECT a AS c, b FROM (SELECT SHA2(pin, 256) a, x b FROM t) d      | a c
            SELECT a, b FROM u UNION ALL SELECT x, pin FROM t                  | b
            SELECT (SELECT MAX(pin) FROM t) a, (SELECT x FROM t WHERE pin) b   | a
            WITH w AS (SELECT CASE WHEN x THEN pin END a FROM t) SELECT a b, c FROM w | a b
            SELECT a, b FROM t JOIN u USING (pin) WHERE pin > 0 ORDER BY c, pin | ""
            """)
    void followsAColumnThroughSelectListsAlone(String sql, String expected) {
        Set<String> aliases = ColumnAliases.of("pin", List.of(sql));

        assertThat(String.join(
                        " ", Stream.of("a", "b", "c").filter(aliases::contains).toList()))
                .isEqualTo(expected);
    }

    @Test
    void anExpressionWithoutAnAliasIsNamedByItsText() {
        assertThat(ColumnAliases.of("pin", List.of("SELECT LOWER(pin), pin + 1, LOWER(x) FROM t")))
                .contains("LOWER(pin)", "pin + 1")
                .doesNotContain("LOWER(x)");
    }

    @Test
    void followsAColumnThroughAnyChainOfViews() {
        Random random = new Random(24);
        List<String> forms = List.of("%s", "`t`.`%s`", "IFNULL(x, %s)", "(SELECT %s)", "x + %s", "/* , */ %s");
        for (int run = 0; run < 200; run++) {
            int depth = 1 + random.nextInt(6);
            List<String> views = Stream.iterate(depth, level -> level > 0, level -> level - 1)
                    .map(level -> {
                        String form = forms.get(random.nextInt(forms.size()));
                        return "SELECT %s AS open%d, %s AS secret%2$d FROM t WHERE secret0"
                                .formatted(
                                        form.formatted("open" + (level - 1)),
                                        level,
                                        form.formatted("secret" + (level - 1)));
                    })
                    .toList();

            assertThat(ColumnAliases.of("secret0", views))
                    .as("%s", views)
                    .contains("secret" + depth)
                    .noneMatch(name -> name.contains("open"));
        }
    }
}
