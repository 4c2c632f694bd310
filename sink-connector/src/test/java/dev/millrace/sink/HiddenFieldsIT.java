package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Search;
import dev.millrace.transforms.SelectFields;
import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** A transform of the sink that serves several tables lets no renamed field through, although it is new at each start. */
class HiddenFieldsIT {
    private final Search search = Nodes.selected();

    @Test
    void aTableThatLosesAHiddenFieldPausesUntilTheNewNameIsHidden() {
        Table users = new Table("hiding_users", "Password", ValueKind.STRING);
        Table renamed = new Table("hiding_users", "pw", ValueKind.STRING);
        Table orders = new Table("hiding_orders");
        try (Driver sink = sink("password")) {
            sink.put(hide("password", users.read("{'id': 1, 'Password': 'hunter2'}")))
                    .expect(users.topic(), "{'1': {'id': 1}}");
        }
        SinkRecord row = renamed.read("{'id': 2, 'pw': 'hunter2'}");
        try (Driver sink = sink("password")) {
            sink.put(hide("password", orders.read("{'id': 1}"))).expect(orders.topic(), "{'1': {'id': 1}}");

            assertThat(sink.problem(hide("password", row))).contains("shop.hiding_users no longer has password");
            sink.expectNow(users.topic(), "{'1': {'id': 1}}");
        }
        try (Driver sink = sink("password, pw")) {
            sink.put(hide("password, pw", row)).expect(users.topic(), "{'1': {'id': 1}, '2': {'id': 2}}");
        }
        try (Driver sink = sink("password, pw")) {
            SinkRecord again =
                    new Table("hiding_users", "secret", ValueKind.STRING).read("{'id': 3, 'secret': 'hunter2'}");
            assertThat(sink.problem(hide("password, pw", again))).contains("no longer has pw,");
        }
    }

    @Test
    void rowsFromBeforeTheFieldWasAddedAreWritten() {
        SinkRecord early = new Table("hiding_late").on(1).read("{'id': 1}");
        Table table = new Table("hiding_late", "password", ValueKind.STRING);
        try (Driver sink = sink("password")) {
            sink.put(hide("password", table.read("{'id': 2, 'password': 'hunter2'}")))
                    .settle();
            sink.put(hide("password", early)).expect(table.topic(), "{'1': {'id': 1}, '2': {'id': 2}}");
        }
    }

    private Driver sink(String fields) {
        return new Driver(
                search,
                "transforms",
                "hide",
                "transforms.hide.type",
                SelectFields.class.getName(),
                "transforms.hide.exclude",
                fields);
    }

    private static SinkRecord hide(String fields, SinkRecord record) {
        try (SelectFields<SinkRecord> transform = new SelectFields<>()) {
            transform.configure(Map.of("exclude", fields));
            return transform.apply(record);
        }
    }
}
