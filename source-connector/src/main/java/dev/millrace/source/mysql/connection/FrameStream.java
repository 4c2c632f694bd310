package dev.millrace.source.mysql.connection;

import java.io.IOException;
import java.io.InputStream;

/** One packet's bytes, fetched frame by frame. */
final class FrameStream extends InputStream {
    private final Frames rest;
    private byte[] frame;
    private int position;

    FrameStream(byte[] first, Frames rest) {
        this.frame = first;
        this.rest = rest;
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? Byte.toUnsignedInt(frame[position++]) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(length, frame.length - position);
        System.arraycopy(frame, position, target, offset, count);
        position += count;
        return count;
    }

    private boolean hasMore() throws IOException {
        if (position == frame.length && PacketChannel.isContinued(frame)) {
            frame = rest.next();
            position = 0;
        }
        return position < frame.length;
    }

    interface Frames {
        byte[] next() throws IOException;
    }
}
