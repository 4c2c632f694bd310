package dev.millrace.transforms;

import static dev.millrace.transforms.Records.change;
import static dev.millrace.transforms.Records.document;
import static dev.millrace.transforms.Records.keyless;
import static dev.millrace.transforms.Records.part;
import static dev.millrace.transforms.Records.record;
import static dev.millrace.transforms.Records.sent;
import static dev.millrace.transforms.Records.struct;
import static dev.millrace.transforms.Records.untyped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.Envelope;
import dev.millrace.core.Op;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.ValueKind;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterRowsTest {
    private static final String ROW =
            "{'n': 3, 'price': 1.50, 's': 'Paid', 'nil': null, 'on': true, 'set': ['a', null],"
                    + " 'o': {'x': 1}, 'items': [{'qty': 2}, {'qty': null}], 'unit price': 4, 'at': '2024-05-06T07:08:09Z'}";

    private final Chain live = where("row.live == 1");

    private static Chain where(String condition) {
        return Chain.of("FilterRows", "condition=" + condition);
    }

    private static Struct row(Integer live) {
        return live == null ? null : struct("{'live': " + live + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            row.n == 3.0 && row.n > 2.5 && row.price > 1 && row.price == 1.5  ; true
            row.s.lowerAscii() in ['paid', 'new'] && row.s.matches('^P')      ; true
            row.s == 'paid'                                                   ; false
            row.on                                                            ; true
            'a' in row.set && row.o.x == 1 && row.items.exists(i, i.qty > 1)  ; true
            row['unit price'] == 4 && !has(row.other) && has(row.n) == true   ; true
            timestamp(row.at) > timestamp('2024-01-01T00:00:00Z')             ; true
            row.nil == null && row.nil != 1 && row.n != null                  ; true
            row.nil                                                           ; false
            row.nil > 1                                                       ; false
            !(row.nil > 1)                                                    ; false
            row.nil > 1 || row.n == 3                                         ; true
            !(row.nil > 1 && row.n == 4)                                      ; true
            row.nil && row.on                                                 ; false
            row.nil.startsWith('a')                                           ; false
            row.nil.x == 1                                                    ; false
            row.nil.x.y > 1 || row.items.all(i, i.qty.unit == 'kg')           ; false
            row.nil['x'] == 1                                                 ; false
            row.nil.exists(i, i > 1)                                          ; false
            'a' in row.nil                                                    ; false
            row.items.all(i, i.qty > 0)                                       ; false
            row.set.all(i, i >= 'a')                                          ; false
            """)
    void evaluates(String condition, boolean matches) {
        for (SourceRecord row : List.of(record(untyped(ROW)), record(struct(ROW)), sent(record(struct(ROW))))) {
            assertThat(where(condition).apply(row).value()).isSameAs(matches ? row.value() : null);
        }
    }

    @Test
    void readsEachKindAsTheDocumentShowsIt() {
        assertThat(where("row.v > 9223372036854775807 && row.v == 18446744073709551615u")
                        .column(ValueKind.UINT64.builder(), "18446744073709551615"))
                .isNotNull();
        assertThat(where("row.v % 2 == 1").column(ValueKind.UINT64.builder(), "9007199254740993"))
                .isNotNull();
        assertThat(where("row.v / 2.0 == 1.5").column(ValueKind.DECIMAL.builder(), "3.00"))
                .isNotNull();
        assertThat(where("row.v == 0.1").column(SchemaBuilder.float32(), 0.1f)).isNotNull();
        assertThat(where("row.v == 1").column(SchemaBuilder.int8(), (byte) 1)).isNotNull();
        assertThat(where("row.v == 'AQI='").column(SchemaBuilder.bytes(), new byte[] {1, 2}))
                .isNotNull();
        assertThat(where("row.v.a[0] == null").column(ValueKind.JSON.builder(), "{\"a\": [null]}"))
                .isNotNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            row.typo == null              ; [typo], since a field is missing
            row.s > 1                     ; wrong type
            row.nil == null && row.s > 1  ; wrong type
            row.n                         ; neither true nor false
            row.n == true                 ; n is compared with a constant of another type
            "3" != row.n                  ; n is compared with a constant of another type
            row.s in [1, 2]               ; s is compared with a constant of another type
            row.n / 0 == 1                ; divide by zero
            int(row.s) == 1               ; bad format
            """)
    void aMistakeFailsTheRecordAndDeletesNothing(String condition, String message) {
        assertThatThrownBy(() -> where(condition).apply(change(Op.READ, null, struct(ROW))))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("shop.orders", "{\"id\":1}", message)
                .hasMessageNotContaining("Paid")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            READ,    , 1, r,  , 1
            READ,    , 0, d,  ,
            CREATE,  , 0, d,  ,
            UPDATE, 1, 1, u, 1, 1
            UPDATE, 1, 0, d, 1,
            UPDATE, 0, 1, u,  , 1
            UPDATE, 0, 0, d,  ,
            UPDATE,  , 0, d,  ,
            DELETE, 1,  , d, 1,
            DELETE, 0,  , d,  ,
            """)
    void whatDoesNotMatchBecomesADelete(
            Op op, Integer before, Integer after, String newOp, Integer newBefore, Integer newAfter) {
        SourceRecord typed = change(op, row(before), row(after));
        for (SourceRecord in : List.of(typed, sent(typed), record(document(typed)))) {
            SourceRecord out = live.apply(in);
            assertThat(part(out, "op")).isEqualTo(newOp);
            assertThat(Envelope.field(part(out, "before"), "live")).isEqualTo(newBefore);
            assertThat(Envelope.field(part(out, "after"), "live")).isEqualTo(newAfter);
            assertThat(SeqStamp.of(out)).isEqualTo(Records.STAMP);
        }
    }

    @Test
    void theChangeThatCorrectsABadRowGetsThrough() {
        assertThat(part(where("1 / row.live == 1").apply(change(Op.UPDATE, row(0), row(1))), "after"))
                .isEqualTo(Map.of("live", 1));
    }

    @Test
    void dropsOnlyWhatNamesNoRowToDelete() {
        assertThat(live.apply(keyless(row(0)))).isNull();
        assertThat(live.apply(keyless(change(Op.CREATE, null, row(0)).value()))).isNull();
        assertThat(part(live.apply(keyless(change(Op.UPDATE, row(1), row(0)).value())), "op"))
                .isEqualTo("d");
    }

    @Test
    void theIndexConvergesWhicheverRecordsCompactionRemoves() {
        Random random = new Random(11);
        for (int round = 0; round < 500; round++) {
            Integer table = null;
            Object indexed = null;
            for (int left = random.nextInt(6); left >= 0; left--) {
                Integer next = table != null && random.nextInt(4) == 0 ? null : (Integer) random.nextInt(2);
                Op op = table == null ? Op.CREATE : next == null ? Op.DELETE : Op.UPDATE;
                SourceRecord out =
                        left == 0 || random.nextBoolean() ? live.apply(change(op, row(table), row(next))) : null;
                indexed = out == null ? indexed : part(out, "after");
                table = next;
            }
            assertThat(indexed).isEqualTo(Objects.equals(table, 1) ? Map.of("live", 1) : null);
        }
    }
}
