package dev.millrace.transforms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.Op;
import dev.millrace.core.UnmatchedName;
import dev.millrace.transforms.HidingTransforms.RowSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiddenFieldsTest {
    private static final Schema USERS = Records.struct(
                    "{'id': 1, 'password': 'x', 'attrs': '', 'cards': [{'number': 1, 'kind': 2}]}")
            .schema();
    private static final List<RowSchema> TABLES = List.of(
            new RowSchema("shop.users", USERS),
            new RowSchema("shop.orders", Records.struct("{'id': 1}").schema()));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MaskFields fields=PASSWORD,cards.number                          |
            MaskFields fields=pasword                                        | shop.users.password
            MaskFields fields=pasword allow.missing=true                     |
            SelectFields exclude=cards.numbr                                 | shop.users.cards.number
            MaskFields fields=password tables=shop.orders                    | shop.orders.id
            MaskFields fields=password tables=shop.user                      | shop.users.password
            MaskFields fields=attrs.token                                    | shop.users.attrs
            ParseJson fields=attrs; MaskFields fields=attrs.token            |
            RenameFields renames=password:passwd; MaskFields fields=password | shop.users.passwd
            RenameFields renames=password:pw; MaskFields fields=pw           |
            ReplaceField$Value renames=password:passwd; MaskFields fields=password | shop.users.passwd
            com.example.Add field=region; SelectFields exclude=region        |
            com.example.Add field=region; SelectFields exclude=pasword       | shop.users.password
            """)
    void aFieldMustExistWhereTheTransformMeetsIt(String chain, String nearest) {
        assertThat(transforms(chain).unmatched(TABLES).stream().map(UnmatchedName::nearest))
                .isEqualTo(nearest == null ? List.of() : List.of(nearest));
    }

    @Test
    void hiddenFieldsAreTracedBackThroughTheChain() {
        HidingTransforms chain = transforms("RenameFields renames=password:pw; ParseJson fields=attrs;"
                + " MaskFields fields=pw,attrs.token,cards.number tables=shop.users");

        assertThat(chain.hiddenFields("shop.users", USERS))
                .containsExactlyInAnyOrder("password", "attrs", "cards", "cards.number");
        assertThat(chain.hiddenFields("shop.others", USERS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'id': 1, 'pw': 2, 'n': 3, 'note': ''}                      | pw
            {'id': 1, 'pw': '', 'n': 3, 'note': '', 'password': ''}     | pw
            {'id': 1, 'password_old': '', 'password': '', 'n': 3}       | password_old
            {'id': 1, 'note': '', 'n': 3, 'password': ''}               | note
            {'id': 1, 'note': '', 'n': 3}                               | note
            {'id': 1, 'n': 3, 'note': ''}                               |
            {'password': '', 'n': 3, 'note': ''}                        |
            {'id': 1, 'email': '', 'password': '', 'n': 3, 'note': ''}  |
            """)
    void aSinkRefusesARowInWhichTheFieldMayHaveAnotherName(String later, String suspect) {
        MaskFields<SinkRecord> mask = new MaskFields<>();
        mask.configure(Map.of("fields", "password"));
        mask.apply(received("{'id': 1, 'password': '', 'n': 3, 'note': ''}"));

        if (suspect == null) {
            assertThat(mask.apply(received(later))).isNotNull();
        } else {
            assertThatThrownBy(() -> mask.apply(received(later)))
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll("shop.orders", "field " + suspect + " ", "allow.missing");
        }
    }

    @Test
    void aSinkRefusesAMisspeltField() {
        SinkRecord row = received("{'id': 1, 'password': ''}");
        SelectFields<SinkRecord> drop = new SelectFields<>();
        drop.configure(Map.of("exclude", "iban"));
        assertThat(drop.apply(row)).isSameAs(row);
        drop.configure(Map.of("exclude", "pasword", "allow.missing", "true"));
        assertThat(drop.apply(row)).isSameAs(row);

        drop.configure(Map.of("exclude", "pasword"));

        assertThatThrownBy(() -> drop.apply(row)).hasMessageContainingAll("password", "pasword");
    }

    /** The transform is new, as after a restart, so it has never seen the column's old name. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            password        ; shop\\.orders                 ; true
            card.number     ; shop\\.orders                 ; true
            PW, card.digits ; shop\\.orders                 ; false
            password        ; shop\\..*                     ; false
            password        ; ''                           ; false
            """)
    void theOnlyTableOfATransformMustHaveEachField(String fields, String tables, boolean isRefused) {
        SinkRecord renamed = received("{'id': 1, 'pw': '', 'n': 3, 'card': {'digits': 4}}");
        MaskFields<SinkRecord> mask = new MaskFields<>();
        mask.configure(Map.of("fields", fields, "tables", tables));

        if (isRefused) {
            assertThatThrownBy(() -> mask.apply(renamed)).hasMessageContainingAll("has no field", "allow.missing");
            mask.configure(Map.of("fields", fields, "tables", tables, "allow.missing", "true"));
        }
        assertThat(mask.apply(renamed)).isNotNull();
    }

    @Test
    void aMaskedFieldOfTheKeyIsRefusedWithoutShowingIt() {
        String key = "{'email': 'a@example.com'}";
        String row = "{'email': 'a@example.com', 'n': 3}";
        Chain hide = Chain.of("MaskFields", "fields=EMAIL", "allow.missing=true");
        for (SourceRecord record : List.of(
                keyed(Records.struct(key), Records.struct(row)), keyed(Records.untyped(key), Records.untyped(row)))) {
            assertThatThrownBy(() -> hide.apply(record))
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll("shop.orders", "email", "allow.key")
                    .hasMessageNotContaining("a@example.com");
            assertThat(Chain.of("MaskFields", "fields=email", "allow.key=true").apply(record))
                    .isNotNull();
            assertThat(Chain.of("MaskFields", "fields=n").apply(record)).isNotNull();
            assertThat(Chain.of("SelectFields", "exclude=email").apply(record)).isNotNull();
        }
    }

    @Test
    void fieldsThatAKeyMustNotHoldAreTracedBackThroughTheChain() {
        HidingTransforms chain =
                transforms("RenameFields renames=password:pw; SelectFields exclude=id; MaskFields fields=pw");

        assertThat(chain.barredFromKey("shop.users", () -> USERS)).containsExactly("password");
    }

    private static SourceRecord keyed(Object key, Object row) {
        return new SourceRecord(Map.of(), Map.of(), Records.TOPIC, null, key, null, row);
    }

    private static SinkRecord received(String row) {
        Struct change =
                (Struct) Records.change(Op.CREATE, null, Records.struct(row)).value();
        return new SinkRecord(Records.TOPIC, 0, null, null, change.schema(), change, 0);
    }

    /** Semicolons separate the transforms, and spaces a transform's type and settings. */
    private static HidingTransforms transforms(String chain) {
        Map<String, String> settings = new HashMap<>();
        String[] stages = chain.split("; ", -1);
        for (int i = 0; i < stages.length; i++) {
            String prefix = "transforms." + i + '.';
            settings.merge("transforms", Integer.toString(i), (earlier, next) -> earlier + ", " + next);
            Chain.map(("type=" + stages[i]).split(" ", -1))
                    .forEach((name, value) -> settings.put(prefix + name, value));
        }
        return HidingTransforms.of(settings);
    }
}
