package dev.millrace.sink.cluster;

import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * The arrays of bulks that were answered. The collector gives an array of a bulk's size regions of its own, and on a
 * small heap each new one may start a marking of the whole heap. For any number of threads.
 */
final class BufferPool {
    private static final int MOST = 4;
    private static final int MAX_BYTES = 2 << 20;

    private final Queue<byte[]> arrays = new ArrayBlockingQueue<>(MOST);

    byte[] take(int bytes) {
        byte[] spare = arrays.poll();
        return spare != null && spare.length >= bytes ? spare : new byte[bytes + bytes / 8];
    }

    void giveBack(byte[] array) {
        if (array.length <= MAX_BYTES) {
            arrays.offer(array);
        }
    }
}
