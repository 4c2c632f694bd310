package dev.millrace.cli.init;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.search.OriginQueries;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.sink.api.model.OriginField;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds an index under a new pipeline's name that another program fills, whose documents a load would overwrite. */
final class OccupiedIndex {
    private OccupiedIndex() {}

    /** A user who may not search learns nothing here, and the check that follows names the missing privilege. */
    static Optional<String> under(String prefix, Map<String, String> sink) {
        Object search = Map.of(
                "size", 1, "_source", false, "query", OriginQueries.not(OriginQueries.hasOrigin(OriginField.TABLE)));
        try (SearchClient client = new SearchClient(new SinkPreview(sink).connection())) {
            String path = SearchClient.path(prefix.toLowerCase(Locale.ROOT) + ".*", "_search");
            SearchReply reply = client.send("POST", path, Map.of(), search);
            if (reply.status() == 400 || reply.status() == 405) {
                throw new CommandException("Cannot search at " + sink.get(SearchConnection.URL) + " (" + reply
                        + "). Give the cluster's address without an index, whose name begins with --name.");
            }
            return Optional.ofNullable(reply.body().at("/hits/hits/0").get("_index"))
                    .map(JsonNode::asText);
        }
    }
}
