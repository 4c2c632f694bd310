package dev.millrace.cli.verify;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.millrace.cli.console.CommandException;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A list of tagged values that holds one block in memory, and the rest in a temporary file which only its owner can
 * read. Any thread may add values, but reading must wait until all have been added.
 */
final class Spool<T> implements Iterable<T>, AutoCloseable {
    private static final int BLOCK_BYTES = 32 << 10;

    private final Codec<T> codec;
    private final List<StoredBlock> stored = new ArrayList<>();
    private final ByteBufferOutputStream block = new ByteBufferOutputStream(0);
    private final DataOutput out = new DataOutputStream(block);
    private @Nullable FileChannel file;
    private long size;

    /** Turns a value into bytes and back. Any thread may write. */
    interface Codec<T> {
        void write(T value, DataOutput out) throws IOException;

        T read(ByteBuffer in);
    }

    private record StoredBlock(long offset, int bytes) {}

    private record TaggedValue(long tag, ByteBuffer bytes) {}

    Spool(Codec<T> codec) {
        this.codec = codec;
    }

    void add(T value) {
        add(0, value);
    }

    synchronized void add(long tag, T value) {
        try {
            out.writeLong(tag);
            out.writeInt(0); // The value's length, which is filled in once it is known.
            int start = block.position();
            codec.write(value, out);
            block.buffer().putInt(start - Integer.BYTES, block.position() - start);
            if (block.position() >= BLOCK_BYTES) {
                flush();
            }
        } catch (IOException e) {
            throw failure(e);
        }
        size++;
    }

    synchronized long size() {
        return size;
    }

    LongStream tags() {
        return entries().mapToLong(TaggedValue::tag);
    }

    /** Returns the values whose tags match, and does not decode the others. */
    Stream<T> stream(LongPredicate tags) {
        return entries().filter(entry -> tags.test(entry.tag)).map(entry -> codec.read(entry.bytes));
    }

    @Override
    public Iterator<T> iterator() {
        return stream(tag -> true).iterator();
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

    private void flush() throws IOException {
        if (file == null) {
            file = FileChannel.open(Files.createTempFile("millrace-", ".spool"), READ, WRITE, DELETE_ON_CLOSE);
        }
        stored.add(new StoredBlock(file.position(), block.position()));
        Utils.writeFully(file, block.buffer().flip());
        block.buffer().clear();
    }

    private Stream<TaggedValue> entries() {
        ByteBuffer last = block.buffer().duplicate().flip();
        return Stream.concat(stored.stream().map(this::load), Stream.of(last)).mapMulti(Spool::split);
    }

    private ByteBuffer load(StoredBlock place) {
        ByteBuffer loaded = ByteBuffer.allocate(place.bytes);
        try {
            Utils.readFullyOrFail(file, loaded, place.offset, "block");
        } catch (IOException e) {
            throw failure(e);
        }
        return loaded.flip();
    }

    private static void split(ByteBuffer block, Consumer<TaggedValue> entries) {
        while (block.hasRemaining()) {
            entries.accept(new TaggedValue(block.getLong(), Utils.readBytes(block, block.getInt())));
        }
    }

    private static CommandException failure(IOException cause) {
        return new CommandException(
                "Cannot use a temporary file (" + CommandException.describe(cause)
                        + "). Give a folder with room, as in JAVA_OPTS=-Djava.io.tmpdir=/var/tmp.",
                cause);
    }
}
