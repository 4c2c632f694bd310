package dev.millrace.transforms.bench;

import dev.millrace.core.RowType;
import dev.millrace.core.ValueKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Rows like those of the pipeline benchmark's table, with an epoch for a date. They are plain, as stock transforms need. */
final class Orders {
    static final String TOPIC = "db1.shop.orders";

    private static final Schema SCHEMA = SchemaBuilder.struct()
            .field("id", Schema.INT64_SCHEMA)
            .field("customer_id", Schema.INT32_SCHEMA)
            .field("status", ValueKind.KEYWORD.builder().build())
            .field("total", ValueKind.DECIMAL.builder().build())
            .field("qty", Schema.INT16_SCHEMA)
            .field("email", Schema.STRING_SCHEMA)
            .field("city", Schema.OPTIONAL_STRING_SCHEMA)
            .field("tags", Schema.OPTIONAL_STRING_SCHEMA)
            .field("note", ValueKind.TEXT.builder().optional().build())
            .field("attrs", ValueKind.JSON.builder().optional().build())
            .field("created_ms", Schema.INT64_SCHEMA)
            .field("updated_at", ValueKind.TIMESTAMP.builder().build())
            .build();

    static final RowType TYPE = new RowType(SCHEMA);

    private Orders() {}

    static Struct row(int i) {
        return new Struct(SCHEMA)
                .put("id", (long) i)
                .put("customer_id", i * 7919 % 100_000)
                .put("status", List.of("new", "paid", "shipped", "closed").get(i % 4))
                .put("total", BigDecimal.valueOf(i * 31L, 2).toPlainString())
                .put("qty", (short) (1 + i % 9))
                .put("email", "user" + i * 7919 % 100_000 + "@example.com")
                .put(
                        "city",
                        List.of("Berlin", "São Paulo", "上海", "Lagos", "Austin").get(i % 5))
                .put("tags", "t" + i % 13 + ",t" + i % 29 + ",t" + i % 7)
                .put(
                        "note",
                        "Order " + i + " please deliver to gate " + i % 97 + " before noon, ring twice; ref "
                                + Long.toHexString(i * 2654435761L))
                .put("attrs", "{\"size\":" + i % 50 + ",\"color\":\"green\"}")
                .put("created_ms", 1_735_689_600_001L + i * 86_401_000L)
                .put("updated_at", Instant.ofEpochSecond(1_748_736_000L + i).toString());
    }

    static SourceRecord record(Struct row) {
        return new SourceRecord(null, null, TOPIC, SCHEMA, row);
    }
}
