package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.ParsedSettings;
import org.apache.kafka.connect.connector.ConnectRecord;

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
        RulePlanner rows = new RulePlanner(rule(config, OnInvalid.of(config)));
        RulePlanner oldRows = new RulePlanner(rule(config, OnInvalid.NULL));
        FieldRule change = new FieldRule(OnInvalid.FAIL);
        change.edit(fields -> {
            // The change that corrects or deletes a bad row has that row as its old image, and must get through.
            fields.convert(Envelope.BEFORE, oldRows.onInvalid(ignored -> {}));
            fields.convert(Envelope.AFTER, rows);
        });
        RulePlanner changes = new RulePlanner(change);
        HiddenFieldWatch watch =
                new HiddenFieldWatch(hiding(config), TransformScope.of(config).isOneTable());
        return record -> {
            watch.check(record);
            Object shaped = (Envelope.is(record.value()) ? changes : rows).apply(record.value());
            return shaped == record.value() ? record : withValue(record, shaped);
        };
    }
}
