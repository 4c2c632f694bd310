package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.ParsedSettings;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;

/** A transform that only describes a {@link FieldRule}. The rule applies to a plain row, or to both images of a change. */
abstract class FieldTransform<R extends ConnectRecord<R>> extends RowTransform<R> {
    /** Adds the transform's edits to the rule. */
    abstract void describe(ParsedSettings config, FieldRule row);

    /** Returns the fields that the transform hides, so that a renamed or misspelt one is noticed. */
    HiddenFieldSettings hiding(ParsedSettings config) {
        return HiddenFieldSettings.NONE;
    }

    FieldRule rule(ParsedSettings config, OnInvalid onInvalid) {
        FieldRule rule = new FieldRule(onInvalid);
        describe(config, rule);
        return rule;
    }

    @Override
    Action<R> action(ParsedSettings config) {
        HiddenFieldSettings hiding = hiding(config);
        HiddenFieldWatch watch =
                new HiddenFieldWatch(hiding, TransformScope.of(config).isOneTable());
        Action<R> onSource = shaping(config, row -> Map.of());
        // A transform forgets all at a restart, so it tells the sink what it has hidden, and the sink remembers.
        Action<R> onSink = shaping(config, hiding::foundIn);
        return record -> {
            watch.check(record);
            return (record instanceof SinkRecord ? onSink : onSource).apply(record);
        };
    }

    private Action<R> shaping(ParsedSettings config, Function<Schema, Map<String, String>> parameters) {
        RulePlanner rows = new RulePlanner(rule(config, OnInvalid.of(config)), parameters);
        RulePlanner oldRows = new RulePlanner(rule(config, OnInvalid.NULL), parameters);
        FieldRule change = new FieldRule(OnInvalid.FAIL);
        change.edit(fields -> {
            // The change that corrects or deletes a bad row has that row as its old image, and must get through.
            fields.convert(Envelope.BEFORE, oldRows.onInvalid(ignored -> {}));
            fields.convert(Envelope.AFTER, rows);
        });
        RulePlanner changes = new RulePlanner(change);
        return record -> {
            Object shaped = (Envelope.is(record.value()) ? changes : rows).apply(record.value());
            return shaped == record.value() ? record : withValue(record, shaped);
        };
    }
}
