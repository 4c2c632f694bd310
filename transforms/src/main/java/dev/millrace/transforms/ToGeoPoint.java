package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.RowType;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.FieldList.Slot;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Makes a point, which the sink maps as {@code geo_point}, of a latitude and a longitude. */
public final class ToGeoPoint<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String LATITUDE = "latitude";
    private static final String LONGITUDE = "longitude";
    private static final RowType POINT =
            new RowType(ValueKind.GEO_POINT.builder().optional().build());

    @Override
    void define(TransformSettings settings) {
        settings.text(
                        LATITUDE,
                        TransformSettings.REQUIRED,
                        FieldPath::parse,
                        "The field with degrees north, as a number or as text.")
                .text(
                        LONGITUDE,
                        TransformSettings.REQUIRED,
                        FieldPath::parse,
                        "The field with degrees east, in the same object.")
                .text(
                        TransformSettings.TARGET,
                        "location",
                        FieldPath::parse,
                        "The field to write the point to, beside the two.")
                .together(TransformSettings.TARGET, values -> {
                    if (values.get(LATITUDE) instanceof String north
                            && values.get(LONGITUDE) instanceof String east
                            && values.get(TransformSettings.TARGET) instanceof String target) {
                        FieldPath latitude = FieldPath.parse(north);
                        latitude.nameBeside(FieldPath.parse(target));
                        if (latitude.nameBeside(FieldPath.parse(east)).equalsIgnoreCase(latitude.name())) {
                            throw new IllegalArgumentException("Its latitude and longitude must be two fields.");
                        }
                    }
                });
        OnInvalid.define(settings);
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        FieldPath latitude = FieldPath.parse(config.getString(LATITUDE));
        FieldPath longitude = FieldPath.parse(config.getString(LONGITUDE));
        String target =
                FieldPath.parse(config.getString(TransformSettings.TARGET)).name();
        row.at(latitude.parent()).edit(layout -> {
            Slot north = degrees(layout, latitude, 90);
            Slot east = degrees(layout, longitude, 180);
            if (north != null && east != null) {
                boolean typed = north.schema() != null;
                layout.put(new Slot(
                        target,
                        typed ? POINT.schema() : null,
                        Stream.concat(north.inputs().stream(), east.inputs().stream())
                                .toList(),
                        (originals, onInvalid) -> point(
                                north.getter().get(originals, onInvalid),
                                east.getter().get(originals, onInvalid),
                                typed)));
            }
        });
    }

    private static @Nullable Slot degrees(FieldList layout, FieldPath field, int limit) {
        FieldConversion.Planner planner =
                input -> FieldConversion.of(input, SchemaBuilder.float64(), (value, onInvalid) -> {
                    if (FieldValues.isBlank(value)) {
                        return null;
                    }
                    double degrees = FieldValues.number(value).doubleValue();
                    if (Math.abs(degrees) > limit) {
                        throw new InvalidRowException("is not between -" + limit + " and " + limit);
                    }
                    return degrees;
                });
        Slot slot = layout.find(field.name());
        return slot == null
                ? null
                : slot.through(Objects.requireNonNull(planner.guarding(field).plan(slot.schema())));
    }

    private static @Nullable Object point(@Nullable Object lat, @Nullable Object lon, boolean typed) {
        if (lat == null || lon == null) {
            return null;
        }
        return typed ? POINT.fromValues(lat, lon) : new TreeMap<>(Map.of("lat", lat, "lon", lon));
    }
}
