package dev.millrace.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class PlanTest {
    @Test
    void everyFaultComesBeforeAnyComesAgainAndNoTwoStrikeOnePart() {
        List<Fault> all = List.of(Fault.values());
        for (int seed = 0; seed < 100; seed++) {
            Deck deck = new Deck(all, new Random(seed));
            Deck twin = new Deck(all, new Random(seed));
            List<Fault> dealt = new ArrayList<>();
            while (dealt.size() < all.size()) {
                List<Deck.Card> hand = deck.deal();
                assertThat(hand).isEqualTo(twin.deal()).isNotEmpty();
                assertThat(hand).map(card -> card.fault().part).doesNotHaveDuplicates();
                hand.forEach(card -> dealt.add(card.fault()));
            }
            assertThat(dealt).containsExactlyInAnyOrderElementsOf(all);
        }
    }

    @Test
    void modesAndDatabasesTakeTurns() {
        assertThat(setups("--seed 3-7 --mode default,Exactly-Once --database mysql,mariadb"))
                .map(setup -> setup.seed() + " " + setup.mode() + " " + setup.database())
                .containsExactly(
                        "3 default mysql",
                        "4 exactly-once mysql",
                        "5 default mariadb",
                        "6 exactly-once mariadb",
                        "7 default mysql");
    }

    @Test
    void thePrintedCommandRepeatsASeed() {
        for (Setup setup : setups("--seed 1-2 --minutes 0.5 --mode default,exactly-once --faults rebalance --no-sweeps"
                + " --sabotage lost-document --few-tables")) {
            assertThat(setups(setup.command().replace("./millrace chaos ", ""))).containsExactly(setup);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--seed 5-3",
                "--seed x",
                "--minutes 0",
                "--minutes NaN",
                "--parallel 0",
                "--mode twice",
                "--few-tables"
            })
    void aBadOptionIsRefusedByName(String arguments) {
        assertThatThrownBy(() -> setups(arguments))
                .isInstanceOf(CommandLine.ParameterException.class)
                .hasMessageContaining(arguments.split(" ")[0]);
    }

    static List<Setup> setups(String arguments) {
        CommandLine line = Chaos.commandLine();
        line.parseArgs(arguments.split(" "));
        return line.<Chaos>getCommand().setups();
    }
}
