package dev.millrace.elasticsearch;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.http.ContentTooLongException;
import org.apache.http.HttpEntity;
import org.apache.http.HttpResponse;
import org.apache.http.entity.ContentType;
import org.apache.http.entity.InputStreamEntity;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.AbstractAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/**
 * Collects a reply in small blocks, and gives up past a limit. The library's own consumer limits only a reply that
 * states its length, and the buffer that it doubles keeps the collector of a small heap busy.
 */
final class BoundedResponseConsumer extends AbstractAsyncResponseConsumer<HttpResponse> {
    private static final int BLOCK_BYTES = 32 << 10;

    private final int maxBytes;
    private final List<InputStream> blocks = new ArrayList<>();
    private ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
    private long received;
    private @Nullable HttpResponse response;

    BoundedResponseConsumer(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    @Override
    protected void onResponseReceived(HttpResponse head) {
        response = head;
    }

    @Override
    protected void onEntityEnclosed(HttpEntity entity, ContentType type) {
        // Blocks are allocated as the content arrives.
    }

    @Override
    protected void onContentReceived(ContentDecoder decoder, IOControl control) throws IOException {
        for (int count = decoder.read(block); count > 0; count = decoder.read(block)) {
            received += count;
            if (received > maxBytes) {
                throw new ContentTooLongException("The reply is over " + maxBytes + " bytes.");
            }
            if (!block.hasRemaining()) {
                blocks.add(new ByteArrayInputStream(block.array()));
                block = ByteBuffer.allocate(BLOCK_BYTES);
            }
        }
    }

    @Override
    protected HttpResponse buildResult(HttpContext context) {
        HttpResponse whole = Objects.requireNonNull(response);
        if (whole.getEntity() != null) {
            blocks.add(new ByteArrayInputStream(block.array(), 0, block.position()));
            var body = new InputStreamEntity(new SequenceInputStream(Collections.enumeration(blocks)), received);
            body.setContentEncoding(whole.getEntity().getContentEncoding());
            whole.setEntity(body);
        }
        return whole;
    }

    @Override
    protected void releaseResources() {
        // The blocks must stay, since the caller has yet to read them.
    }
}
