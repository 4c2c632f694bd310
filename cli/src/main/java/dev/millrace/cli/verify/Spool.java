package dev.millrace.cli.verify;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.millrace.cli.console.CommandException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A list of tagged values that holds one block in memory, and the rest in a temporary file which only its owner can
 * read. Any thread may add values, but reading must wait until all have been added.
 */
final class Spool<T> implements Iterable<T>, AutoCloseable {
    private static final int BLOCK_BYTES = 32 << 10;
    private static final int HEAD_BYTES = Long.BYTES + Integer.BYTES;

    private final Codec<T> codec;
    private final List<Integer> blockSizes = new ArrayList<>();
    private ByteBuffer block = ByteBuffer.allocate(0);
    private @Nullable FileChannel file;
    private long size;

    /** Turns a value into bytes and back. Any thread may write. */
    interface Codec<T> {
        /** An upper bound on what {@link #write} needs. */
        int maxBytes(T value);

        void write(T value, ByteBuffer out);

        T read(ByteBuffer in);
    }

    Spool(Codec<T> codec) {
        this.codec = codec;
    }

    void add(T value) {
        add(0, value);
    }

    synchronized void add(long tag, T value) {
        int needed = HEAD_BYTES + codec.maxBytes(value);
        if (block.remaining() < needed) {
            flush();
            block = block.capacity() < needed ? ByteBuffer.allocate(Math.max(needed, BLOCK_BYTES)) : block.clear();
        }
        int start = block.putLong(tag).putInt(0).position();
        codec.write(value, block);
        block.putInt(start - Integer.BYTES, block.position() - start);
        size++;
    }

    synchronized long size() {
        return size;
    }

    void forEachTag(LongConsumer action) {
        for (Cursor cursor = new Cursor(); cursor.hasNext(); cursor.skip()) {
            action.accept(cursor.tag());
        }
    }

    /** Passes on the values whose tags match, and does not decode the others. */
    void forEach(LongPredicate tags, Consumer<T> action) {
        for (Cursor cursor = new Cursor(); cursor.hasNext(); ) {
            if (tags.test(cursor.tag())) {
                action.accept(cursor.next());
            } else {
                cursor.skip();
            }
        }
    }

    @Override
    public Iterator<T> iterator() {
        return new Cursor();
    }

    @Override
    public synchronized void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void flush() {
        if (block.position() == 0) {
            return;
        }
        try {
            if (file == null) {
                file = FileChannel.open(Files.createTempFile("millrace-", ".spool"), READ, WRITE, DELETE_ON_CLOSE);
            }
            blockSizes.add(block.flip().remaining());
            while (block.hasRemaining()) {
                file.write(block);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static CommandException failure(IOException cause) {
        return new CommandException(
                "Cannot use a temporary file (" + CommandException.describe(cause)
                        + "). Give a folder with room, as in JAVA_OPTS=-Djava.io.tmpdir=/var/tmp.",
                cause);
    }

    private final class Cursor implements Iterator<T> {
        private ByteBuffer in = ByteBuffer.allocate(0);
        private int nextBlock;
        private long offset;

        @Override
        public boolean hasNext() {
            if (!in.hasRemaining() && nextBlock <= blockSizes.size()) {
                in = nextBlock < blockSizes.size()
                        ? load(blockSizes.get(nextBlock))
                        : block.duplicate().flip();
                nextBlock++;
            }
            return in.hasRemaining();
        }

        @Override
        public T next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return codec.read(in.position(in.position() + HEAD_BYTES));
        }

        long tag() {
            return in.getLong(in.position());
        }

        void skip() {
            in.position(in.position() + HEAD_BYTES + in.getInt(in.position() + Long.BYTES));
        }

        private ByteBuffer load(int bytes) {
            ByteBuffer loaded = ByteBuffer.allocate(bytes);
            try {
                while (loaded.hasRemaining()) {
                    if (Objects.requireNonNull(file).read(loaded, offset + loaded.position()) < 0) {
                        throw new EOFException("it was cut short");
                    }
                }
            } catch (IOException e) {
                throw failure(e);
            }
            offset += bytes;
            return loaded.flip();
        }
    }
}
