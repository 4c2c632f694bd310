package dev.millrace.source.mysql.column;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.core.Json;
import dev.millrace.core.ValueKind;
import dev.millrace.core.Wkb;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;

/**
 * The spatial types, stored as an SRID and then well-known binary. Whatever order its reference system has in text,
 * the server stores the longitude first.
 *
 * @param geoPoint whether the column holds only points on Earth
 */
record GeometryType(boolean geoPoint) implements ColumnType {
    static final Set<String> NAMES = Set.of(
            "geometry",
            "point",
            "linestring",
            "polygon",
            "multipoint",
            "multilinestring",
            "multipolygon",
            "geometrycollection",
            "geomcollection");

    @Override
    public ValueKind kind() {
        return geoPoint ? ValueKind.GEO_POINT : ValueKind.GEOMETRY;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == BinlogType.GEOMETRY;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) throws IOException {
        writeSelected(Arrays.copyOfRange(data, at, at + length), out);
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) throws IOException {
        ByteBuffer in = ValueBytes.view(value, 0, value.length);
        if (!in.hasRemaining()) {
            out.writeNull(); // A NOT NULL column is empty if it was never given a value.
            return;
        }
        in.position(Integer.BYTES);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator shape = Json.FACTORY.createGenerator(bytes)) {
            if (geoPoint) {
                Wkb.writeLatLon(in, shape);
            } else {
                Wkb.writeGeoJson(in, shape);
            }
        }
        out.writeRaw(bytes.toByteArray());
    }
}
