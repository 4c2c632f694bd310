package dev.millrace.source.mysql.table;

import java.nio.ByteBuffer;
import org.apache.commons.codec.digest.DigestUtils;

/** A hash that is the same in every JVM and release, and never 0. */
public final class Fingerprint {
    private Fingerprint() {}

    public static long of(String text) {
        long hash = ByteBuffer.wrap(DigestUtils.sha256(text)).getLong();
        return hash == 0 ? 1 : hash;
    }
}
