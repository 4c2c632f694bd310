package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.Json;

/** The server's answer as unparsed bytes: the first {@code length} of {@code body}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record RawSearchReply(int status, byte[] body, int length) {
    static RawSearchReply withoutHits() {
        byte[] body = "{\"hits\": {\"total\": {\"value\": 0}, \"hits\": []}}".getBytes(UTF_8);
        return new RawSearchReply(200, body, body.length);
    }

    boolean ok() {
        return status / 100 == 2;
    }

    SearchReply parsed() {
        SearchReply reply = new SearchReply(status, Json.treeOrMissing(body, length));
        return status == 403 && !reply.error().isObject()
                ? AmazonRefusals.translate(reply, new String(body, 0, length, UTF_8))
                : reply;
    }
}
