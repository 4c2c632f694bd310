package dev.millrace.sink.read;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.kafka.connect.errors.DataException;

/** Reads well-known binary, with the SRID and the further dimensions that PostGIS adds. */
final class Shapes {
    private static final List<String> TYPES = List.of(
            "Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon", "GeometryCollection");
    private static final int HAS_Z = 0x8000_0000;
    private static final int HAS_M = 0x4000_0000;
    private static final int HAS_SRID = 0x2000_0000;
    private static final int WGS_84 = 4326;
    private static final int MAX_DEPTH = 64;

    private Shapes() {}

    /** GeoJSON, except for a point on Earth, which has {@code lat} and {@code lon}. */
    static String json(byte[] wkb, int srid) {
        try {
            ObjectNode shape = shape(ByteBuffer.wrap(wkb), 0);
            if (srid != WGS_84 || !shape.path("type").asText().equals("Point")) {
                return shape.toString();
            }
            return Json.MAPPER
                    .createObjectNode()
                    .put("lat", shape.at("/coordinates/1").asDouble())
                    .put("lon", shape.at("/coordinates/0").asDouble())
                    .toString();
        } catch (BufferUnderflowException e) {
            throw damaged();
        }
    }

    private static ObjectNode shape(ByteBuffer in, int depth) {
        in.order(in.get() == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int code = in.getInt();
        int type = code & ~(HAS_Z | HAS_M | HAS_SRID);
        if (type < 1 || type > TYPES.size() || depth > MAX_DEPTH) {
            throw damaged();
        }
        if ((code & HAS_SRID) != 0) {
            in.getInt();
        }
        ObjectNode shape = Json.MAPPER.createObjectNode().put("type", TYPES.get(type - 1));
        boolean collection = type == TYPES.size();
        ArrayNode parts = shape.putArray(collection ? "geometries" : "coordinates");
        if (type <= 3) {
            coordinates(in, code, type - 1, parts);
        } else {
            for (long left = Integer.toUnsignedLong(in.getInt()); left > 0; left--) {
                ObjectNode part = shape(in, depth + 1);
                parts.add(collection ? part : part.get("coordinates"));
            }
        }
        return shape;
    }

    private static void coordinates(ByteBuffer in, int code, int nesting, ArrayNode out) {
        if (nesting > 0) {
            for (long left = Integer.toUnsignedLong(in.getInt()); left > 0; left--) {
                coordinates(in, code, nesting - 1, out.addArray());
            }
            return;
        }
        out.add(in.getDouble()).add(in.getDouble());
        if ((code & HAS_Z) != 0) {
            out.add(in.getDouble());
        }
        if ((code & HAS_M) != 0) {
            in.getDouble();
        }
    }

    private static DataException damaged() {
        return new DataException("One of its geometries is damaged, or of a type that GeoJSON lacks.");
    }
}
