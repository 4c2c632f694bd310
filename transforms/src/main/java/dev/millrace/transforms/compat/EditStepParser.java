package dev.millrace.transforms.compat;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.core.SettingParsers;
import dev.millrace.transforms.value.CelCondition;
import dev.millrace.transforms.value.DateFormats;
import dev.millrace.transforms.value.FieldValues;
import dev.millrace.transforms.value.InvalidRowException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the steps of {@code EditFields}. An instance hands out one step's arguments in turn. */
final class EditStepParser {
    /** Changes a row in place. */
    interface Step {
        void apply(LogstashEvent row);
    }

    private final JsonNode step;
    private int next = 1;

    private EditStepParser(JsonNode step) {
        this.step = step;
    }

    static Step parse(String json) {
        try {
            return all(Json.STRICT.with(JsonReadFeature.ALLOW_SINGLE_QUOTES).readTree(json));
        } catch (JsonProcessingException e) {
            JsonLocation where = Objects.requireNonNullElse(e.getLocation(), JsonLocation.NA);
            throw new IllegalArgumentException(
                    "It is not JSON at line %d, column %d.".formatted(where.getLineNr(), where.getColumnNr()), e);
        }
    }

    private static Step all(JsonNode list) {
        if (!list.isArray() || !list.valueStream().allMatch(step -> step.path(0).isTextual())) {
            throw new IllegalArgumentException("Give a list of steps, each a list, as in [['remove', 'note']].");
        }
        List<Step> steps =
                list.valueStream().map(step -> new EditStepParser(step).whole()).toList();
        return row -> steps.forEach(step -> step.apply(row));
    }

    /** Reads the step, which must use all of its arguments. */
    private Step whole() {
        Step action = action(step.get(0).textValue());
        if (next < step.size()) {
            throw new IllegalArgumentException("The step " + step.get(0) + " has too many arguments.");
        }
        return action;
    }

    private Step action(String name) {
        return switch (name) {
            case "if" -> branch(new CelCondition(text()), block(), block());
            case "rename" -> rename(field(), field());
            case "copy" -> copy(field(), field());
            case "remove" -> remove(field());
            case "nest" -> nest(field());
            case "merge" -> merge(field(), field());
            case "set" -> set(field(), template(), (row, field) -> true);
            case "update" -> set(field(), template(), LogstashEvent::has);
            case "default" -> set(field(), template(), (row, field) -> !row.has(field));
            case "coerce" -> set(field(), template(), (row, field) -> row.has(field) && row.get(field) == null);
            case "now" -> set(field(), row -> LogstashFormat.inMillis(Instant.now()), (row, field) -> true);
            case "add" -> add(field(), template());
            case "tag" -> tag(template());
            case "untag" -> untag(template());
            case "convert" -> change(field(), LogstashMutations.converter(text()));
            case "uppercase", "lowercase", "capitalize", "strip" -> change(field(), LogstashMutations.ofText(name));
            case "split" -> change(field(), LogstashMutations.splitter(text()));
            case "join" -> change(field(), LogstashMutations.joiner(text()));
            case "gsub" -> substitute(field(), new RegexReplacement(text(), text()));
            case "date" -> attempt(field(), date(field(), formats()), block(), block());
            case "json" -> attempt(field(), json(text()), block(), block());
            default -> throw new IllegalArgumentException("There is no step '" + name + "'. See docs/transforms.md.");
        };
    }

    private String text() {
        JsonNode argument = step.path(next++);
        if (!argument.isTextual()) {
            throw new IllegalArgumentException(
                    "The step %s needs text as its argument %d.".formatted(step.get(0), next - 1));
        }
        return argument.textValue();
    }

    private FieldReference field() {
        return FieldReference.parse(text());
    }

    private Function<LogstashEvent, String> template() {
        return LogstashTemplate.parse(text()).compile();
    }

    private DateFormats formats() {
        return new DateFormats(text(), SettingParsers.zone(text()).normalized(), DateFormats.locale(text()));
    }

    private Step block() {
        return next < step.size() ? all(step.get(next++)) : row -> {};
    }

    private static Step branch(CelCondition condition, Step then, Step otherwise) {
        return row -> (condition.matches(row.fields()) ? then : otherwise).apply(row);
    }

    private static Step rename(FieldReference from, FieldReference to) {
        return row -> {
            if (row.has(from)) {
                Object value = row.get(from);
                row.remove(from);
                row.set(to, value);
            }
        };
    }

    private static Step copy(FieldReference from, FieldReference to) {
        return row -> {
            if (row.get(from) != null) {
                row.set(to, LogstashEvent.deepCopy(row.get(from)));
            }
        };
    }

    private static Step remove(FieldReference field) {
        return row -> row.remove(field);
    }

    private static Step nest(FieldReference target) {
        return row -> {
            Object whole = new LinkedHashMap<>(row.fields());
            row.fields().clear();
            row.set(target, whole);
        };
    }

    private static Step merge(FieldReference into, FieldReference from) {
        return row -> {
            Object kept = row.get(into);
            Object added = LogstashEvent.deepCopy(row.get(from));
            if (kept instanceof Map<?, ?> object && added instanceof Map<?, ?> members) {
                LogstashEvent.asObject(object).putAll(LogstashEvent.asObject(members));
            } else if (!(kept instanceof Map<?, ?> || added instanceof Map<?, ?>)) {
                append(row, into, LogstashEvent.asList(added));
            }
        };
    }

    private static Step set(
            FieldReference field,
            Function<LogstashEvent, String> value,
            BiPredicate<LogstashEvent, FieldReference> when) {
        return row -> {
            if (when.test(row, field)) {
                row.set(field, value.apply(row));
            }
        };
    }

    private static Step add(FieldReference field, Function<LogstashEvent, String> value) {
        return row -> {
            if (row.has(field)) {
                append(row, field, List.of(value.apply(row)));
            } else {
                row.set(field, value.apply(row));
            }
        };
    }

    private static Step tag(Function<LogstashEvent, String> tag) {
        return row -> append(row, FieldReference.TAGS, List.of(tag.apply(row)));
    }

    private static Step untag(Function<LogstashEvent, String> tag) {
        return row -> row.change(FieldReference.TAGS, tags -> {
            List<@Nullable Object> left = LogstashEvent.asList(tags);
            return left.removeIf(tag.apply(row)::equals) ? left : tags;
        });
    }

    private static Step change(FieldReference field, UnaryOperator<Object> change) {
        return row -> row.change(field, change);
    }

    private static Step substitute(FieldReference field, RegexReplacement replacement) {
        return row -> row.change(field, LogstashMutations.eachText(text -> replacement.apply(text, row)));
    }

    private static BiPredicate<LogstashEvent, Object> date(FieldReference to, DateFormats formats) {
        return (row, value) -> {
            Instant instant = formats.find(value);
            if (instant != null) {
                row.set(to, LogstashFormat.inMillis(instant));
            }
            return instant != null;
        };
    }

    /** Without a target, the members of the object join the row's own. */
    private static BiPredicate<LogstashEvent, Object> json(String target) {
        FieldReference to = target.isEmpty() ? null : FieldReference.parse(target);
        return (row, value) -> {
            Object parsed;
            try {
                parsed = FieldValues.isBlank(value) ? null : FieldValues.parseJson(FieldValues.text(value));
            } catch (InvalidRowException e) {
                return false;
            }
            if (to != null) {
                row.set(to, parsed);
            } else if (parsed instanceof Map<?, ?> members) {
                row.fields().putAll(LogstashEvent.asObject(members));
            }
            return to != null || parsed instanceof Map<?, ?>;
        };
    }

    /** Runs one of two blocks after a step that may fail. A field that is null or missing runs neither. */
    private static Step attempt(
            FieldReference from, BiPredicate<LogstashEvent, Object> succeeds, Step then, Step otherwise) {
        return row -> {
            Object value = row.get(from);
            if (value != null) {
                (succeeds.test(row, value) ? then : otherwise).apply(row);
            }
        };
    }

    private static void append(LogstashEvent row, FieldReference field, List<?> items) {
        List<@Nullable Object> all = LogstashEvent.asList(row.get(field));
        all.addAll(items);
        row.set(field, all);
    }
}
