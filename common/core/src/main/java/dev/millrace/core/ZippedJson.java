package dev.millrace.core;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Stores JSON as the Base64 of its gzip, because Connect's offsets hold only flat values and should stay small. */
public final class ZippedJson {
    private ZippedJson() {}

    public static String write(JsonNode json) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream zipped = new GZIPOutputStream(bytes)) {
            zipped.write(Json.MAPPER.writeValueAsBytes(json));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    /** Throws {@link IllegalArgumentException} if the text is damaged. */
    public static JsonNode read(String text) {
        try (GZIPInputStream json =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return Json.MAPPER.readTree(json.readAllBytes());
        } catch (IOException e) {
            throw new IllegalArgumentException("The text is not gzipped JSON.", e);
        }
    }
}
