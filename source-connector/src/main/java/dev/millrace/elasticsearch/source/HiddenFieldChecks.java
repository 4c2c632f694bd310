package dev.millrace.elasticsearch.source;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.NearestName;
import dev.millrace.core.UnmatchedName;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.HidingTransforms;
import dev.millrace.transforms.HidingTransforms.RowSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Finds the names in {@code field.exclude.list}, and in the source's transforms, that hide nothing in the indices. */
final class HiddenFieldChecks {
    private static final int SAMPLE_DOCUMENTS = 100;
    private static final Set<String> TYPES_WITHOUT_MAPPED_PARTS = Set.of("flattened", "flat_object");

    private final SourceCluster cluster;
    private final DocumentSelection selection;
    private final List<String> excludes;
    private final HidingTransforms transforms;
    private final NavigableSet<String> paths = new TreeSet<>();

    /** Any path below one of these may exist. */
    private final Set<String> openPaths = new HashSet<>();

    /** {@code excludes} are the patterns that must match a field. */
    HiddenFieldChecks(
            SourceCluster cluster, DocumentSelection selection, List<String> excludes, HidingTransforms transforms) {
        this.cluster = cluster;
        this.selection = selection;
        this.excludes = excludes;
        this.transforms = transforms;
    }

    List<UnmatchedName> unmatchedIn(Collection<String> indices) {
        if (indices.isEmpty() || unmatched(indices).isEmpty()) {
            return unmatched(indices);
        }
        addMappedFields();
        if (!unmatched(indices).isEmpty()) {
            addFieldsOfSomeDocuments(); // A mapping need not name all that the documents hold.
        }
        return unmatched(indices);
    }

    private List<UnmatchedName> unmatched(Collection<String> indices) {
        List<UnmatchedName> unmatched = new ArrayList<>();
        for (String exclude : excludes) {
            Pattern pattern = Pattern.compile(Pattern.quote(exclude).replace("*", "\\E.*\\Q"));
            if (paths.stream().noneMatch(pattern.asMatchPredicate())
                    && openPaths.stream().noneMatch(open -> exclude.startsWith(open + '.'))) {
                String nearest =
                        NearestName.among(exclude, paths, Function.identity()).orElse(null);
                unmatched.add(new UnmatchedName(
                        DocumentSelection.EXCLUDES, exclude, nearest, DocumentSelection.ALLOW_MISSING, Set.of()));
            }
        }
        Schema document = schemaBelow("");
        unmatched.addAll(transforms.unmatched(indices.stream()
                .map(index -> new RowSchema('.' + index, document))
                .toList()));
        return unmatched;
    }

    private void addMappedFields() {
        JsonNode fields = ask("_field_caps", "fields", "*").path("fields");
        fields.forEachEntry((name, types) -> {
            // A multi-field such as title.keyword is no part of a document.
            JsonNode parent = fields.path(name.substring(0, Math.max(0, name.lastIndexOf('.'))));
            if (parent.isMissingNode() || parent.has("object") || parent.has("nested")) {
                addPath(name);
            }
            if (TYPES_WITHOUT_MAPPED_PARTS.stream().anyMatch(types::has)) {
                openPaths.add(name);
            }
        });
    }

    private void addFieldsOfSomeDocuments() {
        ask("_search", "size", Integer.toString(SAMPLE_DOCUMENTS))
                .at("/hits/hits")
                .forEach(hit -> addFields("", hit.path("_source")));
    }

    private JsonNode ask(String endpoint, String parameter, String value) {
        Map<String, String> parameters = Map.of(parameter, value, "ignore_unavailable", "true");
        return cluster.ask("list the fields", "GET", path(selection.expression(), endpoint), parameters, null);
    }

    private void addFields(String prefix, JsonNode value) {
        if (value.isArray()) {
            value.forEach(item -> addFields(prefix, item));
        }
        value.forEachEntry((name, inner) -> {
            addPath(prefix + name);
            addFields(prefix + name + '.', inner);
        });
    }

    private void addPath(String path) {
        if (paths.add(path) && path.contains(".")) {
            addPath(path.substring(0, path.lastIndexOf('.')));
        }
    }

    private Schema schemaBelow(String prefix) {
        SchemaBuilder object = SchemaBuilder.struct().optional();
        for (String path : paths.subSet(prefix, prefix + Character.MAX_VALUE)) {
            String name = path.substring(prefix.length());
            if (!name.isEmpty() && !name.contains(".")) {
                Schema inner = schemaBelow(path + '.');
                ValueKind leaf = openPaths.contains(path) ? ValueKind.JSON : ValueKind.STRING;
                object.field(
                        name,
                        inner.fields().isEmpty() ? leaf.builder().optional().build() : inner);
            }
        }
        return object.build();
    }
}
