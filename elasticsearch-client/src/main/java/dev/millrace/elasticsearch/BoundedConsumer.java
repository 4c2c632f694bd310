package dev.millrace.elasticsearch;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.http.ContentTooLongException;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.elasticsearch.client.HeapBufferedAsyncResponseConsumer;

/** Gives up on a reply past a limit. The library's own limit holds only where a reply states its length. */
final class BoundedConsumer extends HeapBufferedAsyncResponseConsumer {
    private long received;

    BoundedConsumer(int maxBytes) {
        super(maxBytes);
    }

    @Override
    protected void onContentReceived(ContentDecoder decoder, IOControl control) throws IOException {
        super.onContentReceived(
                new ContentDecoder() {
                    @Override
                    public int read(ByteBuffer into) throws IOException {
                        int count = decoder.read(into);
                        received += Math.max(0, count);
                        if (received > getBufferLimit()) {
                            throw new ContentTooLongException("The reply is over " + getBufferLimit() + " bytes.");
                        }
                        return count;
                    }

                    @Override
                    public boolean isCompleted() {
                        return decoder.isCompleted();
                    }
                },
                control);
    }
}
