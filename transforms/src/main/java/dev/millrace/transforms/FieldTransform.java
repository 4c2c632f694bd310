package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.ParsedSettings;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.jspecify.annotations.Nullable;

/** A transform that is only a {@link FieldRule}, for a plain row or for both images of a change. */
abstract class FieldTransform<R extends ConnectRecord<R>> extends RowTransform<R> {
    abstract void describe(ParsedSettings config, FieldRule row);

    HiddenFieldSettings hiding(ParsedSettings config) {
        return HiddenFieldSettings.NONE;
    }

    @Override
    Action<R> action(ParsedSettings config) {
        FieldRule row = new FieldRule();
        describe(config, row);
        RulePlanner rows = new RulePlanner(row);
        FieldRule change = new FieldRule();
        change.edit(layout -> {
            layout.convert(Envelope.BEFORE, schema -> neverFailing(rows.plan(schema)));
            layout.convert(Envelope.AFTER, rows);
        });
        RulePlanner changes = new RulePlanner(change);
        OnInvalid onInvalid = OnInvalid.of(config);
        HiddenFieldWatch watch = new HiddenFieldWatch(
                hiding(config), new TransformScope(config.getString(TransformScope.SETTING)).isOneTable());
        return record -> {
            watch.check(record);
            Object shaped = (Envelope.is(record.value()) ? changes : rows).apply(record.value(), onInvalid);
            return shaped == record.value() ? record : withValue(record, shaped);
        };
    }

    /** The change that corrects or deletes a bad row has that row as its old image, and must get through. */
    private static @Nullable FieldConversion neverFailing(@Nullable FieldConversion image) {
        return image == null
                ? null
                : new FieldConversion(image.schema(), (value, unused) -> {
                    try {
                        return image.apply(value, OnInvalid.NULL);
                    } catch (InvalidRowException e) {
                        return null;
                    }
                });
    }
}
