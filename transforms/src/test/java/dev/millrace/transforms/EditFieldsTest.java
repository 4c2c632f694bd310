package dev.millrace.transforms;

import static dev.millrace.transforms.Records.change;
import static dev.millrace.transforms.Records.part;
import static dev.millrace.transforms.Records.record;
import static dev.millrace.transforms.Records.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.Op;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EditFieldsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ['rename', 'a', 'b']                     | {'a': null, 'b': 1}        | {'b': null}
            ['rename', 'A', 'b']                     | {'a': 1}                   | {'a': 1}
            ['rename', 'a', '[a][b]']                | {'a': 1}                   | {'a': {'b': 1}}
            ['copy', 'a', 'b'], ['remove', '[a][x]'] | {'a': {'x': 1}}            | {'a': {}, 'b': {'x': 1}}
            ['copy', 'a', 'b']                       | {'a': null}                | {'a': null}
            ['nest', '[x][y]']                       | {'a': 1}                   | {'x': {'y': {'a': 1}}}
            ['set', 'b', '%{a}-%{[c][-1]}-%{no}']    | {'a': '%{c}', 'c': [1, 2]} | {'a': '%{c}', 'c': [1, 2], 'b': '%{c}-2-%{no}'}
            ['update', 'a', 'x'], ['update', 'b', 'x']   | {'a': null}            | {'a': 'x'}
            ['default', 'a', 'x'], ['default', 'b', 'x'] | {'a': null}            | {'a': null, 'b': 'x'}
            ['coerce', 'a', 'x'], ['coerce', 'b', 'x']   | {'a': null}            | {'a': 'x'}
            ['add', 'a', 'y'], ['add', 'b', 'y']     | {'a': 'x'}                 | {'a': ['x', 'y'], 'b': 'y'}
            ['tag', 'x'], ['tag', 'y'], ['untag', 'x'] | {'a': 1}                 | {'a': 1, 'tags': ['y']}
            ['convert', 'a', 'integer']              | {'a': ['1,000.9', 'x', '-2 kg']} | {'a': [1000, 0, -2]}
            ['convert', 'a', 'float_eu']             | {'a': '1.000,5'}           | {'a': 1000.5}
            ['convert', 'a', 'boolean']              | {'a': ['Y', '0', '', 'x']} | {'a': [true, false, false, 'x']}
            ['convert', 'a', 'string']               | {'a': 12}                  | {'a': '12'}
            ['capitalize', 'a'], ['uppercase', 'b']  | {'a': 'éCOLE', 'b': 1}     | {'a': 'École', 'b': 1}
            ['gsub', 'a', '(b)', '<\\\\1%{c}$1>']    | {'a': 'abc', 'c': '$1'}    | {'a': 'a<b$1$1>c', 'c': '$1'}
            ['split', 'a', '.']                      | {'a': '.x.. y..'}          | {'a': ['', 'x', '', ' y']}
            ['split', 'a', ' '], ['split', 'b', ','] | {'a': ' x  y ', 'b': ''}   | {'a': ['x', 'y'], 'b': []}
            ['join', 'a', '+']                       | {'a': [1, 2]}              | {'a': '1+2'}
            ['merge', 'a', 'b']                      | {'a': 'x', 'b': ['y']}     | {'a': ['x', 'y'], 'b': ['y']}
            ['json', 'a', '', [['remove', 'a']], [['tag', 'bad']]] | {'a': '[1'}  | {'a': '[1', 'tags': ['bad']}
            ['json', 'a', 'a']                       | {'a': '[1]'}               | {'a': [1]}
            ['date', 'a', '@timestamp', 'epoch_second', 'UTC', 'en'], ['set', 'a', '%{{yyyy}}'] | {'a': 1} | {'a': '1970', '@timestamp': '1970-01-01T00:00:01.000Z'}
            """)
    void stepsDoWhatLogstashDoes(String steps, String in, String out) {
        Chain.of("EditFields", "steps=[" + steps + "]").assertShapes(in, out);
    }

    @Test
    void makesTheKeyOfTheEditedRow() {
        Chain chain = Chain.of("EditFields", "steps=[['lowercase', 'a']]", "key=k-%{a}");
        assertThat(chain.apply(change(Op.READ, null, struct("{'a': 'X'}"))).key())
                .isEqualTo("k-x");
        assertThatThrownBy(() -> chain.apply(record(struct("{'a': null}"))))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("has no value in a");
    }

    @Test
    void onlyTheNewImageCanFailARecord() {
        Chain chain = Chain.of("EditFields", "steps=[['set', '[a][b]', 'x']]");
        assertThat(part(chain.apply(change(Op.UPDATE, struct("{'a': 'private'}"), struct("{'a': null}"))), "after"))
                .isEqualTo(Map.of("a", Map.of("b", "x")));
        assertThatThrownBy(() -> chain.apply(record(struct("{'a': 'private'}"))))
                .hasMessageContaining("field a that is no object")
                .hasMessageNotContaining("private");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "['remove', 'a']",
                "[['remove']]",
                "[['remove', 'a', 'b']]",
                "[['remove', '[a']]",
                "[['wipe', 'a']]",
                "[[",
                "[] []",
                "[['convert', 'a', 'money']]",
                "[['gsub', 'a', '(', '']]",
                "[['if', 'row.', []]]",
                "[['set', 'a', '%{{ii}}']]"
            })
    void refusesBadSteps(String steps) {
        assertThatThrownBy(() -> Chain.create("EditFields").configure(Map.of("steps", steps)))
                .isInstanceOf(ConfigException.class);
    }
}
