package dev.millrace.cli.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.IngestSimulator;
import dev.millrace.core.Json;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.TablePlacement;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the preview of one table. It only reads, and does without the search cluster if that is out of reach. */
final class TablePreviewer {
    private static final int MAX_REASONS = 3;

    private final PipelineTable table;
    private final @Nullable IndexClient index;
    private final List<TablePreview.Document> documents = new ArrayList<>();
    private final Map<Destination, TablePlacement> placements = new LinkedHashMap<>();
    private final Set<String> errors = new LinkedHashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();

    TablePreviewer(PipelineTable table, @Nullable IndexClient index) {
        this.table = table;
        this.index = index;
    }

    /** Previews the first rows that have documents. */
    TablePreview first(int limit) {
        if (isReadable()) {
            TableRows.Batch batch = table.firstPassing(limit);
            add(batch, limit);
            if (batch.size() == 0) {
                notes.add(table.rows().isJoined() ? "Its first root rows give no document." : "It has no rows.");
            }
        }
        return finish();
    }

    TablePreview byKey(String key) {
        if (isReadable()) {
            table.rows().forKeys(List.of(key), Function.identity(), (unused, batch) -> {
                add(batch, Integer.MAX_VALUE);
                if (batch.size() == 0) {
                    notes.add(table.rows().whyNoRow(key).orElse("MySQL has no row with the key " + key + "."));
                }
            });
        }
        return finish();
    }

    private boolean isReadable() {
        Optional.ofNullable(table.rows().problem()).ifPresent(errors::add);
        return errors.isEmpty();
    }

    private void add(TableRows.Batch batch, int limit) {
        table.placements().forEach(placement -> placements.put(placement.destination(), placement));
        List<RenderedRow> rows = table.render(batch);
        for (int i = 0, shown = 0, keptOut = 0; i < rows.size() && shown < limit; i++) {
            RenderedRow row = rows.get(i);
            shown += row.passes() ? 1 : 0;
            if (row.rejection() != null) {
                errors.add("The row " + row.key() + " fails in " + row.rejection());
            } else if (row.documents().isEmpty() && keptOut++ < MAX_REASONS) {
                notes.add("The row " + row.key() + " has no document. " + table.whyNoDocument(batch, i));
            }
            row.documents().forEach(document -> add(row.key(), document));
        }
    }

    private void add(String key, PreviewDocument document) {
        // Behind a transform, only a row tells the fields.
        placements.put(document.destination(), document.placement());
        IngestSimulator.Stored stored = index == null
                ? IngestSimulator.asSent(document)
                : new IngestSimulator(index).stored(List.of(document)).get(0);
        DocumentAddress at = document.address();
        if (stored.source() != null) {
            documents.add(new TablePreview.Document(key, at.index(), at.id(), at.routing(), stored.source()));
        } else if (stored.rejection() != null) {
            errors.add("The row " + key + " fails in " + stored.rejection());
        } else {
            notes.add("An ingest pipeline drops the document " + at.describe() + ".");
        }
    }

    private TablePreview finish() {
        Map<String, ObjectNode> mappings = new LinkedHashMap<>();
        placements.forEach((destination, placement) -> {
            ObjectNode mapping = mappings.computeIfAbsent(
                    destination.indices(),
                    name -> index == null
                            ? Json.MAPPER.createObjectNode()
                            : index.mappings(name).get(0));
            placement.extend(mapping, errors::add, notes::add);
        });
        mappings.values().forEach(mapping -> {
            mapping.remove("_meta");
            mapping.withObjectProperty("properties").remove(OriginField.NAME);
        });
        return new TablePreview(
                table.title(), documents, new LinkedHashMap<>(mappings), List.copyOf(errors), List.copyOf(notes));
    }
}
