package dev.millrace.cli.verify.index;

import dev.millrace.cli.console.Failure;
import dev.millrace.elasticsearch.Hits;
import dev.millrace.elasticsearch.RawReply;
import dev.millrace.sink.flow.Address;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The documents of one reply. A partial answer is never taken for a whole one.
 *
 * @param all with a null for each document that a multi-get did not find
 */
record Page(List<@Nullable Hit> all, long total, String scrollId) {
    private static final byte[] NO_SOURCE = {'{', '}'};
    private static final Set<String> NO_DOCUMENT = Set.of("index_not_found_exception", "routing_missing_exception");

    static Page of(RawReply reply) throws IOException {
        Hits hits = Hits.of(reply);
        if (!hits.isWhole()) {
            throw new Failure("Some shards did not answer. Try again when the cluster has all its primaries.");
        }
        return new Page(hits.all().stream().map(Page::document).toList(), hits.total(), hits.scrollId());
    }

    private static @Nullable Hit document(Hits.Hit hit) {
        if (hit.error() != null && !NO_DOCUMENT.contains(hit.error())) {
            throw new Failure("Cannot read documents of " + hit.index() + ": " + hit.error() + ".");
        }
        Address address = new Address(hit.index(), hit.id(), hit.routing());
        return hit.version() < 0
                ? null
                : new Hit(address, hit.version(), Objects.requireNonNullElse(hit.source(), NO_SOURCE));
    }
}
