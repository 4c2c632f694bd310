package dev.millrace.cli.verify.compare;

import java.nio.ByteBuffer;

/** A value's bytes in a {@link Spool}. Any thread may write. */
public interface SpoolCodec<T> {
    /** At least what {@link #write} needs. */
    int maxBytes(T value);

    void write(T value, ByteBuffer out);

    T read(ByteBuffer in);
}
