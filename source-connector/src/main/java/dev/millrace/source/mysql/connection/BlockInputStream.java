package dev.millrace.source.mysql.connection;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A stream that fetches its bytes one block at a time. */
public abstract class BlockInputStream extends InputStream {
    private InputStream block = nullInputStream();

    /** Returns the next block, which is empty at the end of the stream. */
    protected abstract byte[] nextBlock() throws IOException;

    @Override
    public int read() throws IOException {
        return current().read();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return current().read(target, offset, length);
    }

    private InputStream current() throws IOException {
        if (block.available() == 0) {
            block = new ByteArrayInputStream(nextBlock());
        }
        return block;
    }
}
