package dev.millrace.cli.check;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.RenderedRow;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.TablePlacement;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A table's first rows as the pipeline renders them, and all the places and shapes that its documents are known to have. */
record FirstRows(List<RenderedRow> rows, Set<TablePlacement> placements) {
    private static final int ROWS = 1000;

    /** Throws if one of the rows would be rejected before it reaches the cluster. */
    static FirstRows of(PipelineTable table) {
        Set<TablePlacement> placements = new LinkedHashSet<>(table.placements());
        List<RenderedRow> rows = table.render(table.rows().first(ROWS));
        for (RenderedRow row : rows) {
            if (row.rejection() != null) {
                throw new CommandException("The row " + row.key() + " would be rejected by " + row.rejection());
            }
            row.documents().forEach(document -> placements.add(document.placement()));
        }
        return new FirstRows(rows, placements);
    }

    Map<Destination, List<TablePlacement>> byDestination() {
        return placements.stream()
                .collect(Collectors.groupingBy(TablePlacement::destination, LinkedHashMap::new, Collectors.toList()));
    }

    /** The documents for one destination, each with its row's key. */
    List<Map.Entry<String, PreviewDocument>> documents(Destination destination) {
        return rows.stream()
                .flatMap(row -> row.documents().stream()
                        .filter(document -> document.destination().equals(destination))
                        .map(document -> Map.entry(row.key(), document)))
                .toList();
    }

    /** Names two rows with different keys that would overwrite each other's document. */
    Optional<String> idClash(Destination destination) {
        Map<DocumentAddress, String> keys = new HashMap<>();
        for (Map.Entry<String, PreviewDocument> document : documents(destination)) {
            String other = keys.put(document.getValue().address(), document.getKey());
            if (other != null && !other.equals(document.getKey())) {
                return Optional.of("The rows " + other + " and " + document.getKey() + " of " + destination.table()
                        + " would overwrite each other's document. Make the id of fields that identify a row.");
            }
        }
        return Optional.empty();
    }
}
