package dev.millrace.core;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes one JSON value after another through the same generator and memory. Not thread-safe. */
public final class JsonBuffer {
    private final ByteArrayBuilder bytes = new ByteArrayBuilder(4096);
    private JsonGenerator out = newGenerator();
    private boolean unfinished;

    /** Begins a value, and forgets one that a failure left half written. */
    public JsonGenerator start() {
        if (unfinished) {
            out = newGenerator();
        }
        unfinished = true;
        bytes.reset();
        return out;
    }

    /** Returns the generator of the value in progress. */
    public JsonGenerator out() {
        return out;
    }

    /** Writes bytes that are a JSON value already, where the generator expects a value. */
    public void raw(byte[] json, int offset, int length) throws IOException {
        out.writeRawValue("");
        out.flush();
        bytes.write(json, offset, length);
    }

    /** Ends the value and returns its bytes. */
    public byte[] take() throws IOException {
        out.flush();
        unfinished = false;
        return bytes.toByteArray();
    }

    private JsonGenerator newGenerator() {
        try {
            return Json.FACTORY.createGenerator(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
