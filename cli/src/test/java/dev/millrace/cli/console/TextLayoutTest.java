package dev.millrace.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class TextLayoutTest {
    private static final List<String> HEADINGS = List.of("CONNECTOR", "STATE", "LAG");
    private static final List<List<String>> ROWS = List.of(List.of("shop-source", "RUNNING", "2 s"));

    @Test
    void aTableThatIsTooWideBecomesBlocks() {
        assertThat(lines(25, text -> text.table("", HEADINGS, ROWS)))
                .containsExactly("CONNECTOR    STATE    LAG", "shop-source  RUNNING  2 s");
        assertThat(lines(24, text -> text.table("", HEADINGS, ROWS)))
                .containsExactly("shop-source", "  state  RUNNING", "  lag    2 s");
    }

    @Test
    void onlyATerminalGetsBrokenLines() {
        assertThat(lines(18, text -> text.paragraph("Note: ", "one two three four")))
                .containsExactly("Note: one two", "      three four");
        assertThat(lines(TextLayout.UNLIMITED, text -> text.paragraph("Note: ", "one two three four")))
                .hasSize(1);
    }

    @Test
    void aStatementStaysWhole() {
        String advice = "It has no key. Run: ALTER TABLE `a b` ADD c INT; GRANT x; and try it again.";

        assertThat(lines(18, text -> text.advice("- ", advice)))
                .containsExactly(
                        "- It has no key.",
                        "  Run:",
                        "    ALTER TABLE `a b` ADD c INT; GRANT x;",
                        "  and try it",
                        "  again.");
        assertThat(lines(TextLayout.UNLIMITED, text -> text.advice("", advice))).containsExactly(advice);
    }

    @Test
    void aValueCannotControlTheTerminalOrTheShell() {
        assertThat(lines(80, text -> text.paragraph("a\033[2J\u009b\nb"))).containsExactly("a?[2J??b");
        assertThat(ShellWords.quote("it's $(x)")).isEqualTo("'it'\\''s $(x)'");
    }

    private static List<String> lines(int width, Consumer<TextLayout> printing) {
        StringWriter out = new StringWriter();
        printing.accept(new TextLayout(new PrintWriter(out), width));
        return out.toString().lines().toList();
    }
}
