package dev.millrace.transforms;

import dev.millrace.core.FieldSnapshot;
import dev.millrace.core.NearestName;
import dev.millrace.core.Origin;
import dev.millrace.core.SettingParsers;
import dev.millrace.core.UnmatchedName;
import dev.millrace.core.ValueKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/**
 * Works out from a connector's settings what its {@link MaskFields} and {@link SelectFields} would hide in a table,
 * without a record. Tables are named {@code db.table}, as in the setting {@code tables}. Not thread-safe.
 */
public final class HidingTransforms {
    private static final String PARAMETER = "millrace.hidden.";

    private final List<TransformStage> stages;

    /** The schema of a table's rows. A joined document and a table may have the same name. */
    public record RowSchema(String table, Schema schema) {
        public RowSchema(Origin origin, Schema schema) {
            this(origin.db() + '.' + origin.table(), schema);
        }
    }

    private HidingTransforms(List<TransformStage> stages) {
        this.stages = stages;
    }

    public static HidingTransforms of(Map<String, ?> connector) {
        return new HidingTransforms(SettingParsers.items(Objects.toString(connector.get("transforms"), "")).stream()
                .distinct()
                .map(alias -> TransformStage.of("transforms." + alias + '.', connector))
                .toList());
    }

    /** Returns these transforms behind a source's, which shape the rows first and are not checked again. */
    public HidingTransforms after(HidingTransforms source) {
        return new HidingTransforms(
                Stream.concat(source.stages.stream().map(TransformStage::unchecked), stages.stream())
                        .toList());
    }

    public boolean hidesAny() {
        return stages.stream().anyMatch(stage -> !stage.hiding().fields().isEmpty());
    }

    /** Returns the paths, in lower case, that are to be hidden in all of the table's rows and may not be missing. */
    public Set<String> required(String table) {
        return stages.stream()
                .filter(stage -> stage.rule() != null && stage.scope().includes(table))
                .flatMap(stage -> stage.hiding().required().stream())
                .map(field -> field.toString().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    /** Whether a sink's transform has hidden this {@link #required} path in rows that now have this schema. */
    public static boolean hasHidden(Schema transformed, String path) {
        return transformed.parameters() != null && transformed.parameters().containsKey(PARAMETER + path);
    }

    static String parameterOf(FieldPath field) {
        return PARAMETER + field.toString().toLowerCase(Locale.ROOT);
    }

    /** Returns the fields to hide that none of these tables has when its rows reach the transform. */
    public List<UnmatchedName> unmatched(List<RowSchema> tables) {
        List<RowSchema> rows = new ArrayList<>(tables);
        List<UnmatchedName> unmatched = new ArrayList<>();
        for (int i = 0; i < stages.size(); i++) {
            TransformStage stage = stages.get(i);
            List<RowSchema> own = rows.stream()
                    .filter(row -> stage.scope().includes(row.table()))
                    .toList();
            for (FieldPath field : stage.hiding().required()) {
                if (own.stream().noneMatch(row -> mayHave(row.schema(), field.names()))
                        && stages.subList(0, i).stream().noneMatch(earlier -> earlier.mayAdd(field))) {
                    unmatched.add(describe(stage, field, own.isEmpty() ? rows : own));
                }
            }
            rows.replaceAll(row -> new RowSchema(row.table(), stage.apply(row.table(), row.schema())));
        }
        return unmatched;
    }

    /**
     * Returns the paths of the row's fields that must keep their names for the transforms to go on hiding what they
     * hide. It takes each field away in turn, which follows renames and paths into JSON with the transforms' own rules.
     */
    public Set<String> hiddenFields(String table, Schema row) {
        return hiddenFields(table, row, stage -> true);
    }

    /** Returns the masked fields that a key must not hold. The schema is built only if a transform hides something. */
    public Set<String> barredFromKey(String table, Supplier<Schema> row) {
        return hidesAny()
                ? hiddenFields(table, row.get(), stage -> !stage.hiding().mayBeInKey())
                : Set.of();
    }

    private Set<String> hiddenFields(String table, Schema row, Predicate<TransformStage> counted) {
        Set<String> hidden = new HashSet<>();
        long matches = hidesAny() ? countMatches(table, row, counted) : 0;
        if (matches > 0) {
            for (String path : FieldSnapshot.of(row, any -> false).names()) {
                if (countMatches(table, without(row, path), counted) < matches) {
                    hidden.add(path);
                }
            }
        }
        return hidden;
    }

    private long countMatches(String table, Schema input, Predicate<TransformStage> counted) {
        long matches = 0;
        Schema row = input;
        for (int i = 0; i < stages.size(); i++) {
            TransformStage stage = stages.get(i);
            row = i == 0 ? row : stages.get(i - 1).apply(table, row);
            for (FieldPath field : stage.hiding().fields()) {
                matches += counted.test(stage) && stage.scope().includes(table) && mayHave(row, field.names()) ? 1 : 0;
            }
        }
        return matches;
    }

    /** Nobody knows what a JSON column or a map holds, so every path into one counts. */
    static boolean mayHave(Schema schema, List<String> path) {
        Schema items = FieldSnapshot.itemsOf(schema);
        if (path.isEmpty() || ValueKind.of(items) == ValueKind.JSON || items.type() == Schema.Type.MAP) {
            return true;
        }
        return items.type() == Schema.Type.STRUCT
                && items.fields().stream()
                        .anyMatch(field -> field.name().equalsIgnoreCase(path.get(0))
                                && mayHave(field.schema(), path.subList(1, path.size())));
    }

    private static Schema without(Schema schema, String path) {
        Schema items = FieldSnapshot.itemsOf(schema);
        if (items.type() != Schema.Type.STRUCT) {
            return schema;
        }
        SchemaBuilder rest = SchemaBuilder.struct().optional();
        for (Field field : items.fields()) {
            String prefix = field.name() + '.';
            if (path.startsWith(prefix)) {
                rest.field(field.name(), without(field.schema(), path.substring(prefix.length())));
            } else if (!field.name().equals(path)) {
                rest.field(field.name(), field.schema());
            }
        }
        return rest.build();
    }

    private static UnmatchedName describe(TransformStage stage, FieldPath field, List<RowSchema> rows) {
        record Candidate(String table, String path) {}
        String typed = field.toString();
        List<Candidate> candidates = rows.stream()
                .flatMap(row -> FieldSnapshot.of(row.schema(), any -> false).names().stream()
                        .map(path -> new Candidate(row.table(), path)))
                .toList();
        return new UnmatchedName(
                stage.prefix() + stage.hiding().setting(),
                typed,
                NearestName.among(typed, candidates, Candidate::path)
                        .map(nearest -> nearest.table() + '.' + nearest.path())
                        .orElse(null),
                stage.prefix() + HiddenFieldSettings.ALLOW_MISSING,
                candidates.stream()
                        .filter(one -> typed.equalsIgnoreCase(one.path()) || NearestName.isTypo(typed, one.path()))
                        .filter(one -> stage.hiding().fields().stream()
                                .noneMatch(other ->
                                        !other.equals(field) && other.toString().equalsIgnoreCase(one.path())))
                        .map(Candidate::table)
                        .collect(Collectors.toSet()));
    }
}
