package dev.millrace.source.column;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.core.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.data.SchemaBuilder;

/**
 * The spatial types, stored as an SRID and then well-known binary. Whatever order its reference system has in text,
 * the server stores the longitude first.
 *
 * @param geoPoint whether the column holds only points on Earth
 */
record GeometryType(boolean geoPoint) implements ColumnType {
    static final Set<String> NAMES = Set.of(
            "geometry", "point", "linestring", "polygon", "multipoint", "multilinestring", "multipolygon",
            "geometrycollection", "geomcollection");

    private static final List<String> SHAPES = List.of(
            "Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon", "GeometryCollection");
    private static final int POINT = 0;
    private static final int MULTI_POINT = 3;
    private static final int COLLECTION = 6;
    /** Each level is two in JSON, where readers stop at 1,000. */
    private static final int MAX_DEPTH = 450;

    @Override
    public SchemaBuilder schema() {
        return (geoPoint ? Kind.GEO_POINT : Kind.GEOMETRY).builder();
    }

    @Override
    public boolean rendersNull() {
        return true;
    }

    @Override
    public boolean fits(Storage storage) {
        return storage.code() == Storage.GEOMETRY;
    }

    @Override
    public void writeStored(Storage storage, byte[] data, int at, int length, Output out) throws IOException {
        write(Bytes.view(data, at, length), out.json());
    }

    @Override
    public String select(String column) {
        return column;
    }

    @Override
    public void writeSelected(byte[] value, Output out) throws IOException {
        write(Bytes.view(value, 0, value.length), out.json());
    }

    private void write(ByteBuffer in, JsonGenerator json) throws IOException {
        if (!in.hasRemaining()) {
            json.writeNull(); // What a NOT NULL column holds if it was never given a value.
            return;
        }
        in.position(Integer.BYTES);
        if (geoPoint) {
            Bytes.require(shape(in) == POINT, "a point is another shape");
            double longitude = in.getDouble();
            json.writeStartObject();
            json.writeNumberField("lat", in.getDouble());
            json.writeNumberField("lon", longitude);
            json.writeEndObject();
        } else {
            geometry(in, json, 0);
        }
    }

    private static void geometry(ByteBuffer in, JsonGenerator json, int depth) throws IOException {
        Bytes.require(depth < MAX_DEPTH, "a geometry is nested too deeply");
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
                Bytes.require(!multi || shape(in) == part, "a geometry has a part of the wrong shape");
                coordinates(part, in, json);
            }
        }
        json.writeEndArray();
    }

    private static int shape(ByteBuffer in) {
        in.order(in.get() == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int shape = in.getInt() - 1;
        Bytes.require(shape >= 0 && shape <= COLLECTION, "a geometry has an unknown shape");
        return shape;
    }

    private static int count(ByteBuffer in) {
        int count = in.getInt();
        Bytes.require(count >= 0 && count <= in.remaining(), "a geometry is cut short");
        return count;
    }
}
