package dev.millrace.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParsedSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "column.exlude.list, true",
        "Column.Exclude.List, true",
        "column_exclude_list, true",
        "'column.exclude.list ', true",
        "column.exclude.list, false",
        "topics.regex, false"
    })
    void validationRefusesAMisspeltName(String name, boolean isRefused) {
        ConfigDef definition =
                new ConfigDef().define("column.exclude.list", ConfigDef.Type.STRING, "", ConfigDef.Importance.LOW, "");
        ParsedSettings settings = new ParsedSettings(definition, Map.of(name, "x")).throwIfAny();

        assertThat(settings.toConfig().configValues())
                .flatMap(value -> value.errorMessages())
                .hasSize(isRefused ? 1 : 0)
                .allMatch(message -> message.endsWith("Did you mean column.exclude.list?"));
    }
}
