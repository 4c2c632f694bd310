package dev.millrace.sink.foreign;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.core.Json;
import dev.millrace.core.Wkb;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.kafka.connect.errors.DataException;

/** Renders other tools' geometries, whose SRID is in each value and not in the schema. */
final class ForeignGeometries {
    private static final int HEADER_BYTES = 5;
    private static final int POINT = 1;
    private static final int HAS_SRID = 0x2000_0000;
    private static final int WGS_84 = 4326;

    private ForeignGeometries() {}

    /** Returns GeoJSON, except for a point in WGS 84, which becomes {@code lat} and {@code lon}. */
    static String json(byte[] wkb, int srid) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = Json.FACTORY.createGenerator(text)) {
            ByteBuffer in = withoutSrid(wkb);
            if (srid == WGS_84 && in.getInt(1) == POINT) {
                Wkb.writeLatLon(in, out);
            } else {
                Wkb.writeGeoJson(in, out);
            }
        } catch (IOException
                | IllegalArgumentException
                | BufferUnderflowException
                | BufferOverflowException
                | IndexOutOfBoundsException e) {
            throw new DataException("One of its geometries is damaged, curved or has more than two dimensions.", e);
        }
        return text.toString();
    }

    /** PostGIS puts the SRID after the header. */
    private static ByteBuffer withoutSrid(byte[] wkb) {
        ByteBuffer in = ByteBuffer.wrap(wkb).order(wkb[0] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int type = in.getInt(1);
        if ((type & HAS_SRID) == 0) {
            return in;
        }
        return ByteBuffer.allocate(wkb.length - Integer.BYTES)
                .order(in.order())
                .put(wkb[0])
                .putInt(type & ~HAS_SRID)
                .put(in.position(HEADER_BYTES + Integer.BYTES))
                .flip();
    }
}
