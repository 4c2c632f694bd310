package dev.millrace.cli.check;

import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.sink.api.DocumentRecipe;
import dev.millrace.sink.api.TablePlacement;
import dev.millrace.sink.api.model.Destination;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.connect.data.Field;

/** Finds the fields that two tables would write into one shared document, where each would overwrite the other's value. */
final class SharedFieldChecker {
    private final ConnectorSpec sink;
    private final Map<SharedField, Writer> writers = new HashMap<>();

    private record SharedField(String index, String idPattern, String name) {}

    private record Writer(String table, boolean isKey) {}

    SharedFieldChecker(ConnectorSpec sink) {
        this.sink = sink;
    }

    List<Finding> add(PipelineTable table, Collection<TablePlacement> placements) {
        List<Finding> findings = new ArrayList<>();
        for (DocumentRecipe recipe : table.recipes()) {
            Destination place = recipe.destination();
            if (!place.upserts()) {
                continue;
            }
            Set<String> keys = recipe.addressFields()
                    .apply(table.rows().marker().keySchema().fields().stream()
                            .map(Field::name)
                            .toList());
            Map<String, Set<String>> clashes = new TreeMap<>();
            placements.stream()
                    .filter(placement -> placement.destination().equals(place))
                    .flatMap(placement -> placement.columns().stream())
                    .forEach(name -> {
                        Writer own = new Writer(place.table(), keys.contains(name));
                        Writer first = writers.computeIfAbsent(
                                new SharedField(place.indices(), recipe.idPattern(), name), unused -> own);
                        if (!first.table.equals(own.table) && !(first.isKey && own.isKey)) {
                            clashes.computeIfAbsent(first.table, unused -> new TreeSet<>())
                                    .add(name);
                        }
                    });
            clashes.forEach((other, names) -> findings.add(Finding.error(
                    sink,
                    "write.method",
                    other + " and " + place.table() + " both write " + names + " into the shared documents of "
                            + place.indices()
                            + ". Rename or exclude those fields in one table, or put ${table} into the id.")));
        }
        return findings;
    }
}
