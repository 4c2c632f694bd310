package dev.millrace.transforms;

import static dev.millrace.transforms.Records.change;
import static dev.millrace.transforms.Records.document;
import static dev.millrace.transforms.Records.part;
import static dev.millrace.transforms.Records.record;
import static dev.millrace.transforms.Records.sent;
import static dev.millrace.transforms.Records.struct;
import static dev.millrace.transforms.Records.untyped;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.Op;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;

/** Transforms, applied in turn as a worker applies them. */
record Chain(List<Transformation<SourceRecord>> transforms) {
    /** Each setting is {@code name=value}. */
    static Chain of(String type, String... settings) {
        return of(type, map(settings));
    }

    static Chain of(String type, Map<String, String> settings) {
        Transformation<SourceRecord> transform = create(type);
        assertThat(transform.config().validate(settings))
                .flatMap(ConfigValue::errorMessages)
                .isEmpty();
        transform.configure(settings);
        return new Chain(List.of(transform));
    }

    static Map<String, String> map(String... settings) {
        return Stream.of(settings)
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    @SuppressWarnings("unchecked")
    static Transformation<SourceRecord> create(String type) {
        try {
            String name = type.contains(".") ? type : "dev.millrace.transforms." + type;
            return (Transformation<SourceRecord>)
                    Class.forName(name).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    Chain then(Chain next) {
        return new Chain(
                Stream.concat(transforms.stream(), next.transforms.stream()).toList());
    }

    SourceRecord apply(SourceRecord record) {
        for (Transformation<SourceRecord> transform : transforms) {
            record = record == null ? null : transform.apply(record);
        }
        return record;
    }

    /** What becomes of the one column of {@link Records#column}. */
    Object column(SchemaBuilder schema, Object value) {
        return part(apply(record(Records.column(schema, value))), "v");
    }

    /** Checks a row in every form in which one can arrive. */
    void assertShapes(String in, String out) {
        Object expected = untyped(out);
        Map<String, Object> schemaless =
                Map.of("op", "u", "source", Map.of(), "before", untyped(in), "after", untyped(in));
        SourceRecord typed = change(Op.UPDATE, struct(in), struct(in));
        for (SourceRecord row : List.of(record(untyped(in)), record(struct(in)), sent(record(struct(in))))) {
            assertThat(document(apply(row))).as("the row %s", in).isEqualTo(expected);
        }
        for (SourceRecord update : List.of(record(schemaless), typed, sent(typed))) {
            SourceRecord shaped = apply(update);
            assertThat(part(shaped, "before")).as("before of %s", in).isEqualTo(expected);
            assertThat(part(sent(shaped), "after")).as("after of %s", in).isEqualTo(expected);
            assertThat(part(shaped, "source")).isEqualTo(part(update, "source"));
        }
    }
}
