package dev.millrace.sink.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.sink.flow.Action;
import dev.millrace.sink.flow.Copy;
import dev.millrace.sink.flow.Document;
import dev.millrace.sink.flow.Outcome;
import dev.millrace.sink.flow.Setback;
import dev.millrace.sink.flow.Tally;
import dev.millrace.sink.flow.Write;
import dev.millrace.sink.mapping.OriginField;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** The sink's view of a cluster, for a program that checks its work. */
public final class Inspection {
    private final Cluster cluster;
    private final Lookups lookups;
    private final Aliases aliases;

    public Inspection(SearchClient client) {
        Requests requests = new Requests(client);
        cluster = new Cluster(client, new Tally());
        lookups = new Lookups(requests);
        aliases = new Aliases(requests, new Indices(requests, new Tally()), lookups);
    }

    /** The JSON that a write sends, less its origin. */
    public static byte[] content(Write write) {
        Document document = Objects.requireNonNull(write.document());
        if (document.join() == null) {
            return document.shape().names().apply(document.json());
        }
        Bulk bulk = new Bulk(List.of(new Action(Objects.requireNonNull(write.address()), write.version(), write)));
        String lines = new String(bulk.bytes(), 0, bulk.size(), UTF_8);
        int origin = lines.lastIndexOf(",\"" + OriginField.NAME + "\":");
        return (lines.substring(lines.indexOf('\n') + 1, origin) + '}').getBytes(UTF_8);
    }

    /** The indices behind a name, first the one whose copy of a document counts. */
    public List<String> members(String name) {
        return aliases.members(name);
    }

    /** False if there is no such index. */
    public boolean refresh(String indices) {
        return lookups.refresh(indices);
    }

    /** Deletes these very versions, and says of how many no later one was found. */
    public int remove(List<Copy> copies) {
        List<Outcome> outcomes =
                cluster.apply(copies.stream().map(Copy::removal).toList(), () -> true);
        Setback.throwUnlessSettled(outcomes);
        return Collections.frequency(outcomes, Outcome.DONE);
    }
}
