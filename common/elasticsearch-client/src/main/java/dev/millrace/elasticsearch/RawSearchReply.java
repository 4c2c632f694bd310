package dev.millrace.elasticsearch;

import java.io.ByteArrayInputStream;
import java.io.IOException;

/** The server's answer as it came, for a caller that reads a large one by itself: the first {@code length} bytes. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record RawSearchReply(int status, byte[] body, int length) {
    public boolean ok() {
        return status / 100 == 2;
    }

    public SearchReply parsed() throws IOException {
        return new SearchReply(status, SearchClient.read(new ByteArrayInputStream(body, 0, length)));
    }
}
