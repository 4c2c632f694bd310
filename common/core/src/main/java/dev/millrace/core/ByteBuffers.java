package dev.millrace.core;

import java.nio.ByteBuffer;

/** Connect lets bytes be a buffer as well as an array. */
public final class ByteBuffers {
    private ByteBuffers() {}

    /** What remains of it, which stays where it is. */
    public static byte[] toArray(ByteBuffer buffer) {
        byte[] copy = new byte[buffer.remaining()];
        buffer.duplicate().get(copy);
        return copy;
    }
}
