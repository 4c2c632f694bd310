package dev.millrace.transforms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            RenameFields | tables=a.b                               | Missing required
            RenameFields | renames=                                 | required
            RenameFields | renames=,                                | empty
            RenameFields | renames=a                                | old:new
            RenameFields | renames=a:b:c                            | old:new
            RenameFields | renames=a:                               | not a field
            RenameFields | renames=a..b:c                           | not a field
            RenameFields | renames=`a:b                             | not closed
            RenameFields | renames=a:x, b:x                         | Two fields are renamed to 'x'
            RenameFields | renames=o.a:x, O.b:o.x                   | Two fields are renamed to 'x'
            RenameFields | renames=a:x, A:y                         | renamed twice
            RenameFields | renames=o.a:p.a                          | same object
            RenameFields | renames=a:b;tables=*.orders              | not a regular expression
            RenameFields | renames=a:b;tables=orders                | never match db.table
            SelectFields | tables=a.b                               | include or in exclude
            SelectFields | include=a.                               | not a field
            SplitList    | fields=a;items=float                     | [string, integer, decimal]
            SplitList    | fields=a;on.invalid.value=skip           | [fail, null]
            ConvertDate  | fields=a                                 | Missing required
            ConvertDate  | fields=a;from=epoch_nano                 | neither epoch_second
            ConvertDate  | fields=a;from=MMM d, yyyy                | as ','
            ConvertDate  | fields=a;from=yyyy-MM-dd hh:mm           | hh needs a
            ConvertDate  | fields=a;from=yyyy-mm-dd                 | hour is not clear
            ConvertDate  | fields=a;from=yyyy dd                    | month or day is missing
            ConvertDate  | fields=a;from=HH:mm                      | month or day is missing
            ConvertDate  | fields=a;from=iso8601;timezone=CST       | Asia/Shanghai
            ConvertDate  | fields=a;from=iso8601;locale=german      | pt-BR
            ConvertDate  | fields=a,b;from=iso8601;target=t         | one field
            ConvertDate  | fields=a;from=iso8601;target=o.t         | same object
            ToGeoPoint   | latitude=a                               | Missing required
            ToGeoPoint   | latitude=a;longitude=A                   | two fields
            ToGeoPoint   | latitude=o.a;longitude=p.b               | same object
            MaskFields   | fields=a;hash.key=                       | empty
            MaskFields   | fields=a;hash.key=s3cret;replacement=x   | either replacement or hash.key
            FilterRows   | condition=row.a = 1                      | Write a condition
            FilterRows   | condition=deleted == 0                   | undeclared reference to 'deleted'
            FilterRows   | condition=1 + 1                          | bool
            ToCanal      | timezone=                                | Asia/Shanghai
            """)
    void refusesAtValidationAndAtStart(String type, String settings, String message) {
        Map<String, String> given = Chain.map(settings.split(";"));
        // A worker validates a transform's settings as part of its connector's.
        ConfigDef connector = new ConfigDef();
        connector.embed("transforms.t.", "t", 0, Chain.create(type).config());
        Map<String, String> prefixed = new HashMap<>();
        given.forEach((name, value) -> prefixed.put("transforms.t." + name, value));

        assertThat(connector.validate(prefixed))
                .flatMap(ConfigValue::errorMessages)
                .anyMatch(error -> error.contains(message))
                .noneMatch(error -> error.contains("s3cret"));
        assertThatThrownBy(() -> Chain.create(type).configure(given))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    @Test
    void spacesLetterCaseAndLineEndsDoNotMatter() {
        Chain.of("RenameFields", "renames= A : x ,\r\n\to . b\t:y ,\r\n")
                .then(Chain.of("SplitList", "fields= X , x,", "separator= ; ", "items= Integer\r\n"))
                .then(Chain.of(
                        "ConvertDate",
                        "fields=O.Y ",
                        "from= EPOCH_SECOND ,\r\n ISO8601",
                        "timezone= asia/shanghai\r",
                        "on.invalid.value=NULL"))
                .assertShapes(
                        "{'a': '1;2', 'o': {'b': '2024-05-06'}}", "{'x': [1, 2], 'o': {'y': '2024-05-05T16:00:00Z'}}");
    }

    @Test
    void anyNameInBackticksComesBackAsItWas() {
        Random random = new Random(6);
        for (int round = 0; round < 2_000; round++) {
            List<String> names = Stream.generate(() -> random.ints(1 + random.nextInt(5), 0, 9)
                            .mapToObj(i -> "a`.,: é\n'".substring(i, i + 1))
                            .collect(Collectors.joining()))
                    .limit(1 + random.nextInt(3))
                    .toList();
            String text = names.stream()
                    .map(name -> "`" + name.replace("`", "``") + "`")
                    .collect(Collectors.joining(" . "));
            assertThat(FieldPath.parseAll("z, " + text))
                    .containsExactly(new FieldPath(List.of("z")), new FieldPath(names));
        }
    }
}
