package dev.millrace.source.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import dev.millrace.source.mysql.table.JoinQuery.Match;
import dev.millrace.source.mysql.table.JoinQuery.Sort;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentSettingsTest {
    @Test
    void spacesLetterCaseAndBackticksDoNotMatter() {
        assertThat(DocumentSyntax.matches("a=b AND\r\n `c d` = `e``f`, brand = android"))
                .containsExactly(new Match("a", "b"), new Match("c d", "e`f"), new Match("brand", "android"));
        assertThat(DocumentSyntax.order("position , made Desc,description asc"))
                .containsExactly(new Sort("position", false), new Sort("made", true), new Sort("description", false));
        assertThat(DocumentSyntax.table("`my.db` . größe")).isEqualTo(new TableId("my.db", "größe"));
    }

    @Test
    void hyphensAndALastCommaAreAccepted() {
        assertThat(DocumentSyntax.table("my-shop-2.2024_orders")).isEqualTo(new TableId("my-shop-2", "2024_orders"));
        assertThat(DocumentSyntax.columns("id, e-mail,")).containsExactly("id", "e-mail");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a; b", "a # b", "a -- b", "a) b", "a b", "`a"})
    void noPartOfAListIsSkipped(String text) {
        assertThatThrownBy(() -> DocumentSyntax.columns(text)).hasMessageContaining("with commas between");
    }

    @Test
    void anyQuotedNamesComeBackAsTheyWere() {
        for (long seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            List<Match> matches = random.ints(1 + random.nextInt(3))
                    .mapToObj(unused -> new Match(text(random, "`,.= aé\n"), text(random, "`and ")))
                    .toList();
            String written = matches.stream()
                    .map(match -> TableId.quote(match.earlier()) + "=" + TableId.quote(match.own()))
                    .collect(Collectors.joining(random.nextBoolean() ? "," : " and "));

            assertThat(DocumentSyntax.matches(written)).as("seed %d", seed).isEqualTo(matches);
        }
    }

    @Test
    void everyMalformedSettingIsReportedOnItself() {
        DocumentSettings definitions = new DocumentSettings(
                List.of("d", "e", "no way"),
                1,
                Duration.ZERO,
                Map.of(
                        "documents.d.table", "orders",
                        "documents.d.colums", "id",
                        "documents.d.embed.x.table", "shop.x",
                        "documents.d.embed.y.table", "shop.y",
                        "documents.d.embed.y.on", "orders.id = y.order_id",
                        "documents.d.embed.y.values", "a, b",
                        "documents.unlisted.table", "shop.z"));

        assertThat(definitions.problems())
                .extracting(ServerProblem::setting)
                .containsExactlyInAnyOrder(
                        "documents",
                        "documents.d.table",
                        "documents.d.colums",
                        "documents.d.embed.x.on",
                        "documents.d.embed.y.on",
                        "documents.d.embed.y.values",
                        "documents.e.table",
                        "documents.unlisted.table");
    }

    @Test
    void aConditionKnowsTheColumnsThatItMayRead() {
        RowCondition condition = RowCondition.parse(" `Paid At` IS NULL AND uuid <> 'select; -- )' ");

        assertThat(condition.sql()).isEqualTo("(`Paid At` IS NULL AND uuid <> 'select; -- )')");
        assertThat(condition.words()).contains("paid at", "uuid");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a) OR (b", "(a", "a; DROP TABLE t", "a -- b", "a /*!50000 OR b */", "a = 'b", "a # b"})
    void aConditionCannotLeaveItsParentheses(String text) {
        assertThatThrownBy(() -> RowCondition.parse(text)).hasMessageContaining("one SQL expression");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a > now ()", "a IN (select b FROM c)", "a = @b", "a < UNIX_TIMESTAMP()", "a = current_date"})
    void aConditionCannotDependOnMoreThanItsRow(String text) {
        assertThatThrownBy(() -> RowCondition.parse(text)).hasMessageContaining("would go stale");
    }

    private static String text(Random random, String letters) {
        return random.ints(1 + random.nextInt(6), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
