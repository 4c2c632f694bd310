package dev.millrace.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;

/** Tells from a source's stored offsets whether it has sent all that was committed before the watch was made. */
interface SourceWatch {
    /** {@code offsets} is the array that Connect gives. */
    Standing check(JsonNode offsets);

    /**
     * Where a source stands.
     *
     * @param seq above that of every record that it has sent
     * @param reading differs from one check to the next while a pass is getting on
     */
    record Standing(boolean hasSent, long seq, Object reading) {}
}
