package dev.millrace.core;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.commons.lang3.Validate;

/**
 * Reads a two-dimensional geometry in well-known binary. Damaged input throws {@link IllegalArgumentException} or
 * {@link java.nio.BufferUnderflowException}.
 */
public final class Wkb {
    private static final List<String> SHAPES = List.of(
            "Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon", "GeometryCollection");
    private static final int POINT = 0;
    private static final int MULTI_POINT = 3;
    private static final int COLLECTION = 6;
    /** Each level takes two levels in JSON, whose readers stop at 1,000. */
    private static final int MAX_DEPTH = 450;

    private Wkb() {}

    public static void writeGeoJson(ByteBuffer in, JsonGenerator json) throws IOException {
        geometry(in, json, 0);
    }

    /** Writes a point as {@link ValueKind#GEO_POINT} has it. */
    public static void writeLatLon(ByteBuffer in, JsonGenerator json) throws IOException {
        Validate.isTrue(shape(in) == POINT, "a point is another shape");
        double longitude = in.getDouble();
        json.writeStartObject();
        json.writeNumberField("lat", in.getDouble());
        json.writeNumberField("lon", longitude);
        json.writeEndObject();
    }

    private static void geometry(ByteBuffer in, JsonGenerator json, int depth) throws IOException {
        Validate.isTrue(depth < MAX_DEPTH, "a geometry is nested too deeply");
        int shape = shape(in);
        json.writeStartObject();
        json.writeStringField("type", SHAPES.get(shape));
        if (shape == COLLECTION) {
            json.writeArrayFieldStart("geometries");
            for (int left = count(in); left > 0; left--) {
                geometry(in, json, depth + 1);
            }
            json.writeEndArray();
        } else {
            json.writeFieldName("coordinates");
            coordinates(shape, in, json);
        }
        json.writeEndObject();
    }

    /** A line is a list of points and a polygon a list of lines. Each part of a multi-shape has a header. */
    private static void coordinates(int shape, ByteBuffer in, JsonGenerator json) throws IOException {
        json.writeStartArray();
        if (shape == POINT) {
            json.writeNumber(in.getDouble());
            json.writeNumber(in.getDouble());
        } else {
            boolean multi = shape >= MULTI_POINT;
            int part = multi ? shape - MULTI_POINT : shape - 1;
            for (int left = count(in); left > 0; left--) {
                Validate.isTrue(!multi || shape(in) == part, "a geometry has a part of the wrong shape");
                coordinates(part, in, json);
            }
        }
        json.writeEndArray();
    }

    private static int shape(ByteBuffer in) {
        in.order(in.get() == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int shape = in.getInt() - 1;
        Validate.isTrue(shape >= 0 && shape <= COLLECTION, "a geometry has an unknown shape");
        return shape;
    }

    private static int count(ByteBuffer in) {
        int count = in.getInt();
        Validate.isTrue(count >= 0 && count <= in.remaining(), "a geometry is cut short");
        return count;
    }
}
