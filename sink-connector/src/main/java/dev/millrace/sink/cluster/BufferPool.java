package dev.millrace.sink.cluster;

import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * Reuses the arrays of bulks. The garbage collector gives an array of that size its own regions, and on a small heap
 * each new one may start a marking of the whole heap. It is thread-safe.
 */
final class BufferPool {
    private static final int MAX_BUFFERS = 4;
    private static final int MAX_BYTES = 2 << 20;

    private final Queue<byte[]> arrays = new ArrayBlockingQueue<>(MAX_BUFFERS);

    byte[] acquire(int bytes) {
        byte[] pooled = arrays.poll();
        return pooled != null && pooled.length >= bytes ? pooled : new byte[bytes + bytes / 8];
    }

    void release(byte[] array) {
        if (array.length <= MAX_BYTES) {
            arrays.offer(array);
        }
    }
}
