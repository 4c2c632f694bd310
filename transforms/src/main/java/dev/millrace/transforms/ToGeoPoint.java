package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.RowType;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.FieldList.Getter;
import dev.millrace.transforms.FieldList.Slot;
import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.FieldValues;
import dev.millrace.transforms.value.InvalidRowException;
import java.util.Map;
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
        settings.required(LATITUDE, FieldPath::parse, "The field with degrees north, as a number or as text.")
                .required(LONGITUDE, FieldPath::parse, "The field with degrees east, in the same object.")
                .optional(
                        TransformSettings.TARGET,
                        "location",
                        FieldPath::parse,
                        "The field to write the point to, beside the two.")
                .reportConflictsOn(TransformSettings.TARGET);
        OnInvalid.define(settings);
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        FieldPath latitude = FieldPath.parse(config.text(LATITUDE));
        FieldPath longitude = FieldPath.parse(config.text(LONGITUDE));
        String target = latitude.nameBeside(FieldPath.parse(config.text(TransformSettings.TARGET)));
        if (latitude.nameBeside(longitude).equalsIgnoreCase(latitude.name())) {
            throw new IllegalArgumentException("Its latitude and longitude must be two fields.");
        }
        row.at(latitude.parent()).edit(fields -> {
            Slot north = fields.find(latitude.name());
            Slot east = fields.find(longitude.name());
            if (north != null && east != null) {
                Getter lat = north.through(row.guard(latitude, degrees(90))).getter();
                Getter lon = east.through(row.guard(longitude, degrees(180))).getter();
                boolean typed = north.schema() != null;
                fields.put(new Slot(
                        target,
                        typed ? POINT.schema() : null,
                        Stream.concat(north.inputs().stream(), east.inputs().stream())
                                .toList(),
                        originals -> point(lat.get(originals), lon.get(originals), typed)));
            }
        });
    }

    private static FieldConversion.Planner degrees(int limit) {
        return input -> FieldConversion.of(input, SchemaBuilder.float64(), value -> {
            if (FieldValues.isBlank(value)) {
                return null;
            }
            double degrees = FieldValues.number(value).doubleValue();
            if (Math.abs(degrees) > limit) {
                throw new InvalidRowException("is not between -" + limit + " and " + limit);
            }
            return degrees;
        });
    }

    private static @Nullable Object point(@Nullable Object lat, @Nullable Object lon, boolean typed) {
        if (lat == null || lon == null) {
            return null;
        }
        return typed ? POINT.fromValues(lat, lon) : new TreeMap<>(Map.of("lat", lat, "lon", lon));
    }
}
