package dev.millrace.transforms;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the steps of {@link EditFields}. An instance hands out one step's arguments in turn. */
final class Steps {
    private final JsonNode step;
    private int next = 1;

    private Steps(JsonNode step) {
        this.step = step;
    }

    static Consumer<Draft> parse(String json) {
        try {
            return all(Json.MAPPER
                    .reader()
                    .with(JsonReadFeature.ALLOW_SINGLE_QUOTES)
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(json));
        } catch (JsonProcessingException e) {
            JsonLocation where = Objects.requireNonNullElse(e.getLocation(), JsonLocation.NA);
            throw new IllegalArgumentException(
                    "It is not JSON at line %d, column %d.".formatted(where.getLineNr(), where.getColumnNr()), e);
        }
    }

    private static Consumer<Draft> all(JsonNode list) {
        if (!list.isArray() || !list.valueStream().allMatch(step -> step.path(0).isTextual())) {
            throw new IllegalArgumentException("Give a list of steps, each a list, as in [['remove', 'note']].");
        }
        List<Consumer<Draft>> steps =
                list.valueStream().map(step -> new Steps(step).whole()).toList();
        return row -> steps.forEach(step -> step.accept(row));
    }

    private Consumer<Draft> whole() {
        Consumer<Draft> action = action(step.get(0).textValue());
        if (next < step.size()) {
            throw new IllegalArgumentException("The step " + step.get(0) + " has too many arguments.");
        }
        return action;
    }

    private Consumer<Draft> action(String name) {
        return switch (name) {
            case "if" -> branch(new Condition(text()), block(), block());
            case "rename" -> rename(field(), field());
            case "copy" -> copy(field(), field());
            case "remove" -> remove(field());
            case "nest" -> nest(field());
            case "merge" -> merge(field(), field());
            case "set" -> set(field(), phrase(), (row, field) -> true);
            case "update" -> set(field(), phrase(), Draft::has);
            case "default" -> set(field(), phrase(), (row, field) -> !row.has(field));
            case "coerce" -> set(field(), phrase(), (row, field) -> row.has(field) && row.get(field) == null);
            case "now" -> set(field(), row -> Times.inUtc(Instant.now()), (row, field) -> true);
            case "add" -> add(field(), phrase());
            case "tag" -> tag(phrase());
            case "untag" -> untag(phrase());
            case "convert" -> change(field(), Mutations.converter(text()));
            case "uppercase", "lowercase", "capitalize", "strip" -> change(field(), Mutations.ofText(name));
            case "split" -> change(field(), Mutations.splitter(text()));
            case "join" -> change(field(), Mutations.joiner(text()));
            case "gsub" -> substitute(field(), new Substitution(text(), text()));
            case "date" -> date(field(), field(), formats(), block(), block());
            case "json" -> json(field(), text(), block(), block());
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

    private Reference field() {
        return Reference.parse(text());
    }

    private Function<Draft, String> phrase() {
        return Phrase.parse(text()).compile();
    }

    private DateFormats formats() {
        return new DateFormats(text(), Settings.zone(text()), ConvertDate.locale(text()));
    }

    private Consumer<Draft> block() {
        return next < step.size() ? all(step.get(next++)) : row -> {};
    }

    private static Consumer<Draft> branch(Condition condition, Consumer<Draft> then, Consumer<Draft> otherwise) {
        return row -> (condition.matches(row.fields()) ? then : otherwise).accept(row);
    }

    private static Consumer<Draft> rename(Reference from, Reference to) {
        return row -> {
            if (row.has(from)) {
                Object value = row.get(from);
                row.remove(from);
                row.set(to, value);
            }
        };
    }

    private static Consumer<Draft> copy(Reference from, Reference to) {
        return row -> {
            if (row.get(from) != null) {
                row.set(to, Draft.deepCopy(row.get(from)));
            }
        };
    }

    private static Consumer<Draft> remove(Reference field) {
        return row -> row.remove(field);
    }

    private static Consumer<Draft> nest(Reference target) {
        return row -> {
            Object whole = new LinkedHashMap<>(row.fields());
            row.fields().clear();
            row.set(target, whole);
        };
    }

    private static Consumer<Draft> merge(Reference into, Reference from) {
        return row -> {
            Object kept = row.get(into);
            Object added = Draft.deepCopy(row.get(from));
            if (kept instanceof Map<?, ?> object && added instanceof Map<?, ?> members) {
                Draft.asObject(object).putAll(Draft.asObject(members));
            } else if (!(kept instanceof Map<?, ?> || added instanceof Map<?, ?>)) {
                append(row, into, Draft.asList(added));
            }
        };
    }

    private static Consumer<Draft> set(
            Reference field, Function<Draft, String> value, BiPredicate<Draft, Reference> when) {
        return row -> {
            if (when.test(row, field)) {
                row.set(field, value.apply(row));
            }
        };
    }

    private static Consumer<Draft> add(Reference field, Function<Draft, String> value) {
        return row -> {
            if (row.has(field)) {
                append(row, field, List.of(value.apply(row)));
            } else {
                row.set(field, value.apply(row));
            }
        };
    }

    private static Consumer<Draft> tag(Function<Draft, String> tag) {
        return row -> append(row, Reference.TAGS, List.of(tag.apply(row)));
    }

    private static Consumer<Draft> untag(Function<Draft, String> tag) {
        return row -> row.change(Reference.TAGS, tags -> {
            List<@Nullable Object> left = Draft.asList(tags);
            return left.removeIf(tag.apply(row)::equals) ? left : tags;
        });
    }

    private static Consumer<Draft> change(Reference field, UnaryOperator<Object> change) {
        return row -> row.change(field, change);
    }

    private static Consumer<Draft> substitute(Reference field, Substitution substitution) {
        return row -> row.change(field, Mutations.eachText(text -> substitution.apply(text, row)));
    }

    private static Consumer<Draft> date(
            Reference from, Reference to, DateFormats formats, Consumer<Draft> then, Consumer<Draft> otherwise) {
        return reading(from, then, otherwise, (row, value) -> {
            Instant instant = formats.find(value);
            if (instant != null) {
                row.set(to, Times.inUtc(instant));
            }
            return instant != null;
        });
    }

    /** Without a target, the members of the object join the row's own. */
    private static Consumer<Draft> json(
            Reference from, String target, Consumer<Draft> then, Consumer<Draft> otherwise) {
        Reference to = target.isEmpty() ? null : Reference.parse(target);
        return reading(from, then, otherwise, (row, value) -> {
            Object parsed;
            try {
                parsed = Values.isBlank(value)
                        ? null
                        : JsonText.read(Values.textOf(null).apply(value));
            } catch (InvalidRowException e) {
                return false;
            }
            if (to != null) {
                row.set(to, parsed);
            } else if (parsed instanceof Map<?, ?> members) {
                row.fields().putAll(Draft.asObject(members));
            }
            return to != null || parsed instanceof Map<?, ?>;
        });
    }

    /** A field that is null or missing is neither a success nor a failure. */
    private static Consumer<Draft> reading(
            Reference from, Consumer<Draft> then, Consumer<Draft> otherwise, BiPredicate<Draft, Object> attempt) {
        return row -> {
            Object value = row.get(from);
            if (value != null) {
                (attempt.test(row, value) ? then : otherwise).accept(row);
            }
        };
    }

    private static void append(Draft row, Reference field, List<?> items) {
        List<@Nullable Object> all = Draft.asList(row.get(field));
        all.addAll(items);
        row.set(field, all);
    }
}
