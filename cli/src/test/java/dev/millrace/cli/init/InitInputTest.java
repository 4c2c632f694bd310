package dev.millrace.cli.init;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cli.Cli;
import dev.millrace.cli.console.CommandException;
import dev.millrace.core.PatternList;
import dev.millrace.source.api.SurveyedTable.TypedColumn;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InitInputTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            db                                   | ''  | ''      | db    | ''   | ''
            ' JDBC_LESS:3307/shop/ '             | ''  | ''      | JDBC_LESS | 3307 | shop
            jdbc:mysql://ann@db/shop             | ann | ''      | db    | ''   | shop
            MySQL://ann:p@s/s:%+%41@[::1]:1/shop | ann | p@s/s:%+A | [::1] | 1 | shop
            ann@corp:x@db                        | ann@corp | x  | db    | ''   | ''
            """)
    void readsAddressesAsPeopleWriteThem(
            String text, String user, String password, String host, String port, String path) {
        ServerAddress address = ServerAddress.parse(text, "mysql", "");

        assertThat(List.of(address.user(), address.password(), address.host(), address.port(), address.path()))
                .containsExactly(user, password, host, port, path);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "http://a:hunter2@db",
                "a:hunter2@",
                "db/shop?password=hunter2",
                "db:port",
                "a:hunter2@db:99999"
            })
    void refusesOtherTextWithoutShowingIt(String text) {
        assertThatThrownBy(() -> ServerAddress.parse(text, "mysql", "host:3306"))
                .isInstanceOf(CommandException.class)
                .hasMessageNotContaining("hunter");
    }

    @Test
    void anyPasswordAndAnyTableNameStayText() {
        Random random = new Random(22);
        for (int round = 0; round < 2000; round++) {
            String text = random.ints(random.nextInt(1, 9), 0, 24)
                            .mapToObj(at -> "a1é,.|()[]{}$\\^*+?@:/# %".substring(at, at + 1))
                            .collect(joining())
                    + "z";
            PatternList patterns = PatternList.of(Names.pattern(List.of(text, "b")) + ", c");

            assertThat(patterns.each()).as(text).hasSize(2);
            assertThat(patterns.matches(text) && !patterns.matches(text + "z"))
                    .as(text)
                    .isTrue();
            assertThat(Names.pattern(List.of(text))).doesNotContain("${");
            ServerAddress address = ServerAddress.parse("u:" + text.replace("%", "%25") + "@db/shop", "", "");
            assertThat(address).isEqualTo(new ServerAddress("", "u", text, "db", "", "shop"));
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            password,            varchar, true
            PasswordHash,        binary,  true
            user_pass,           varchar, true
            APIKey,              char,    true
            user_activation_key, varchar, true
            remember token,      text,    true
            otp_code,            int,     true
            password_changed_at, date,    false
            token_count,         int,     false
            passenger,           varchar, false
            secretary,           varchar, false
            shipping,            varchar, false
            meta_key,            varchar, false
            salt,                decimal, false
            """)
    void tellsSecretsByNameAndType(String name, String type, boolean isSecret) {
        assertThat(SecretColumns.looksSecret(new TypedColumn(name, type))).isEqualTo(isSecret);
    }

    @Test
    void completionKnowsTheCommandsAndTheirOptions() {
        assertThat(Cli.run("completion").expect(0).out())
                .contains("complete -F", "_picocli_millrace_init", "--keep-column");
    }
}
