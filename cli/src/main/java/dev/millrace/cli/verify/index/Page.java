package dev.millrace.cli.verify.index;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.cli.console.Failure;
import dev.millrace.cli.pipeline.Outages;
import dev.millrace.elasticsearch.Hits;
import dev.millrace.elasticsearch.RawReply;
import dev.millrace.elasticsearch.Reply;
import dev.millrace.sink.flow.Address;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The documents of one reply. A partial answer is never taken for a whole one.
 *
 * @param all with a null for each document that a multi-get did not find
 */
record Page(List<@Nullable Hit> all) {

    private static final byte[] NO_SOURCE = {'{', '}'};

    static Page of(RawReply reply) throws IOException {
        return of(Hits.of(reply));
    }

    static Page of(Hits hits) {
        if (!hits.isWhole()) {
            throw Outages.partialAnswer();
        }
        return new Page(hits.all().stream().map(Page::document).toList());
    }

    private static @Nullable Hit document(Hits.Hit hit) {
        if (hit.error() != null && !Reply.meansNoDocument(hit.error())) {
            String reason = "Cannot read documents of " + hit.index() + ": " + hit.error() + ".";
            throw Reply.mayPass(Reply.statusOfLookup(hit.error()), MissingNode.getInstance())
                    ? Outages.passing(reason)
                    : new Failure(reason);
        }
        Address address = new Address(hit.index(), hit.id(), hit.routing());
        return hit.version() < 0
                ? null
                : new Hit(address, hit.version(), Objects.requireNonNullElse(hit.source(), NO_SOURCE));
    }
}
