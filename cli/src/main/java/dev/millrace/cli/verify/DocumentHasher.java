package dev.millrace.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sink.api.model.DocumentAddress;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;

/** Hashes with a random seed, so that a collision does not come back in the next run. It is thread-safe. */
final class DocumentHasher {
    private static final XXHash64 HASH = XXHashFactory.fastestJavaInstance().hash64();

    private final long seed = ThreadLocalRandom.current().nextLong();

    long of(DocumentAddress address) {
        return of(address.id(), of(address.index(), of(Objects.toString(address.routing(), ""), seed)));
    }

    /** Hashes a table's document with its address. {@code length} leaves out the document's {@code _origin}. */
    long of(String table, DocumentAddress address, byte[] json, int length) {
        return HASH.hash(json, 0, length, of(table, of(address)));
    }

    private static long of(String text, long seed) {
        byte[] bytes = text.getBytes(UTF_8);
        return HASH.hash(bytes, 0, bytes.length, seed);
    }
}
