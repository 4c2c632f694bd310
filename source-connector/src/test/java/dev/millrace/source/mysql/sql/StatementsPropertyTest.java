package dev.millrace.source.mysql.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.millrace.source.mysql.connection.TableId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StatementsPropertyTest {
    private static final List<String> GAPS = List.of(
            " ",
            "\t",
            "\r\n",
            "  \f",
            "/**/",
            "/* ' ` \" , DROP a */",
            "/*+ hint */",
            "/***/",
            "/* /*! */",
            " -- TRUNCATE x; '\n",
            "#, DROP a /*\r\n",
            "/*!*/",
            " --\n");
    private static final List<String> VERSIONS = List.of("/*! ", "/*!40101 ", "/*!100500 ", "/*M!100100 ", "/*M! ");
    private static final List<String> DEBRIS =
            List.of("'", "\"", "`", "\\", "(", ")", ",", ".", "/*", "*/", "/*!", "--", "#", ";", "\0", "\uD83D", "@");

    private final Random random = new Random(20_240_506);

    @Test
    void spellingNeverChangesTheResult() throws IOException {
        for (Example example : Example.all()) {
            for (int round = 0; round < 100; round++) {
                long mode = mode();
                StringBuilder sql = new StringBuilder(pick(GAPS));
                example.tokens()
                        .forEach(token -> sql.append(respell(token, mode)).append(pick(GAPS)));
                assertThat(Example.describe(StatementParser.read(sql.toString(), "d", mode)))
                        .as("%s in mode %d", sql, mode)
                        .isEqualTo(example.expected());
            }
        }
    }

    @Test
    void anyQuotedNameComesBackAsItWas() {
        for (int round = 0; round < 5_000; round++) {
            TableId table = new TableId(debris(), debris());
            assertThat(StatementParser.read("TRUNCATE " + table.quoted(), "", mode()))
                    .isEqualTo(new LoggedStatement.Truncate(table));
        }
    }

    @Test
    void aHarmfulClauseIsNeverHiddenByHarmlessOnes() throws IOException {
        List<String> harmless = clauses("effect=NONE");
        List<String> harmful = clauses("[d.t], effect=ANY");
        for (int round = 0; round < 5_000; round++) {
            String sql = "ALTER TABLE t " + pick(harmless) + ", " + pick(harmful) + ", " + pick(harmless);
            assertThat(StatementParser.read(sql, "d", 0).toString()).as(sql).contains("effect=ANY");
        }
    }

    @Test
    void garbageNeverThrows() throws IOException {
        List<Example> examples = Example.all();
        for (int round = 0; round < 100_000; round++) {
            List<String> tokens = new ArrayList<>(pick(examples).tokens());
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                int at = random.nextInt(tokens.size());
                switch (random.nextInt(3)) {
                    case 0 -> tokens.set(at, random.nextBoolean() ? "" : debris());
                    case 1 -> tokens.add(at + 1, pick(pick(examples).tokens()));
                    default -> tokens.subList(at + 1, tokens.size()).clear();
                }
            }
            String sql = String.join(" ", tokens);
            assertThatCode(() -> StatementParser.read(sql, "d", mode())).as(sql).doesNotThrowAnyException();
            assertThatCode(() -> WrittenTables.byStatement(sql, "d", mode()))
                    .as(sql)
                    .doesNotThrowAnyException();
        }
    }

    /** Clauses that may stand anywhere in an ALTER, which those on partitions may not. */
    private static List<String> clauses(String result) throws IOException {
        String start = "ALTER TABLE `t` ";
        return Example.all().stream()
                .filter(example -> example.expected().contains(result))
                .map(Example::sql)
                .filter(sql -> sql.startsWith(start) && !sql.contains("PARTITION"))
                .map(sql -> sql.substring(start.length()))
                .toList();
    }

    private String respell(String token, long mode) {
        String spelled = token;
        if (token.matches("`[a-z_]+`") && random.nextBoolean()) {
            spelled = token.replace("`", (mode & SqlTokenizer.ANSI_QUOTES) != 0 ? "\"" : "");
        } else if (token.matches("\\w+") && random.nextBoolean()) {
            spelled = token.toLowerCase(Locale.ROOT);
        }
        return random.nextInt(5) == 0 ? pick(VERSIONS) + spelled + " /* nested */ */" : spelled;
    }

    private String debris() {
        return pick(DEBRIS) + pick(DEBRIS) + (char) random.nextInt(0x250) + pick(DEBRIS);
    }

    private long mode() {
        return random.nextLong() & (SqlTokenizer.ANSI_QUOTES | SqlTokenizer.NO_BACKSLASH_ESCAPES);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
