package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.jspecify.annotations.Nullable;

/** A transform that is only a {@link Rule}, for a plain row or for both images of a change. */
abstract class FieldTransform<R extends ConnectRecord<R>> extends RowTransform<R> {
    abstract void describe(AbstractConfig config, Rule row);

    HiddenFieldSettings hiding(AbstractConfig config) {
        return HiddenFieldSettings.NONE;
    }

    @Override
    Action<R> action(AbstractConfig config) {
        Rule row = new Rule();
        describe(config, row);
        Walker rows = new Walker(row);
        Rule change = new Rule();
        change.edit(layout -> {
            layout.convert(Envelope.BEFORE, schema -> neverFailing(rows.plan(schema)));
            layout.convert(Envelope.AFTER, rows);
        });
        Walker changes = new Walker(change);
        OnInvalid onInvalid = OnInvalid.of(config);
        HiddenFieldWatch watch =
                new HiddenFieldWatch(hiding(config), new Tables(config.getString(Tables.SETTING)).isOneTable());
        return record -> {
            watch.check(record);
            Object shaped = (Envelope.is(record.value()) ? changes : rows).apply(record.value(), onInvalid);
            return shaped == record.value() ? record : withValue(record, shaped);
        };
    }

    /** The change that corrects or deletes a bad row has that row as its old image, and must get through. */
    private static @Nullable Conversion neverFailing(@Nullable Conversion image) {
        return image == null
                ? null
                : new Conversion(image.schema(), (value, unused) -> {
                    try {
                        return image.apply(value, OnInvalid.NULL);
                    } catch (InvalidRowException e) {
                        return null;
                    }
                });
    }
}
