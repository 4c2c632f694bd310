package dev.millrace.cli.verify.index;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.SearchRetrier;
import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.flow.DocumentAddress;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The documents of one reply. A partial answer is never taken for a whole one.
 *
 * @param all with a null for each document that a multi-get did not find
 */
record DocumentPage(List<@Nullable IndexedDocument> all) {

    private static final byte[] NO_SOURCE = {'{', '}'};

    static DocumentPage of(RawSearchReply reply) throws IOException {
        return of(SearchHits.of(reply));
    }

    static DocumentPage of(SearchHits hits) {
        if (!hits.isWhole()) {
            throw SearchRetrier.partialAnswer();
        }
        return new DocumentPage(hits.all().stream().map(DocumentPage::document).toList());
    }

    private static @Nullable IndexedDocument document(SearchHits.Hit hit) {
        if (hit.error() != null && !SearchReply.meansNoDocument(hit.error())) {
            String reason = "Cannot read documents of " + hit.index() + ": " + hit.error() + ".";
            throw SearchReply.mayPass(SearchReply.statusOfLookup(hit.error()), MissingNode.getInstance())
                    ? SearchRetrier.passing(reason)
                    : new CommandException(reason);
        }
        DocumentAddress address = new DocumentAddress(hit.index(), hit.id(), hit.routing());
        return hit.version() < 0
                ? null
                : new IndexedDocument(address, hit.version(), Objects.requireNonNullElse(hit.source(), NO_SOURCE));
    }
}
