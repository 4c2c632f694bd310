package dev.millrace.cli.preview;

import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.core.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.runtime.isolation.LoaderSwap;
import org.apache.kafka.connect.runtime.isolation.Plugins;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.predicates.Predicate;
import org.jspecify.annotations.Nullable;

/** A connector's transforms, each behind its predicate. */
@SuppressWarnings("try") // A LoaderSwap works by being open.
final class TransformChain<R extends ConnectRecord<R>> implements AutoCloseable {
    private final List<Stage<R>> stages = new ArrayList<>();

    private record Stage<R extends ConnectRecord<R>>(
            String name,
            Transformation<R> transform,
            @Nullable Predicate<R> predicate,
            boolean negate,
            String rule) {}

    @SuppressWarnings("unchecked") // As in Connect, a transform takes either kind of record.
    TransformChain(ConnectorSpec connector, WorkerSetup worker) {
        for (String name : connector.list("transforms").stream().distinct().toList()) {
            String prefix = "transforms." + name + ".";
            Transformation<R> transform =
                    worker.create(connector.text(prefix + "type"), Transformation.class, connector);
            Map<String, String> settings = under(connector, prefix);
            settings.keySet().removeAll(List.of("predicate", "negate"));
            inOwnLoader(transform, () -> transform.configure(settings));
            String guard = connector.text(prefix + "predicate");
            stages.add(new Stage<>(
                    name,
                    transform,
                    guard.isEmpty() ? null : predicate(connector, "predicates." + guard + ".", worker),
                    Boolean.parseBoolean(connector.text(prefix + "negate")),
                    ruleOf(connector, prefix)));
        }
    }

    /** Plugins may look for their resources through the thread's class loader. */
    static void inOwnLoader(Object plugin, Runnable step) {
        try (LoaderSwap unused = loaderOf(plugin)) {
            step.run();
        }
    }

    private static LoaderSwap loaderOf(Object plugin) {
        return new LoaderSwap(Plugins.compareAndSwapLoaders(plugin.getClass().getClassLoader()));
    }

    boolean isEmpty() {
        return stages.isEmpty();
    }

    /** Returns null if a transform drops the record. */
    @Nullable
    R apply(R record) {
        R current = record;
        for (int i = 0; i < stages.size() && current != null; i++) {
            current = apply(stages.get(i), current);
        }
        return current;
    }

    /** Names the first transform after which the record has no row, if there is one. */
    Optional<String> whoDropsRow(R record) {
        R current = record;
        for (Stage<R> stage : stages) {
            current = apply(stage, current);
            Object value = current == null ? null : current.value();
            if (current == null
                    || value == null
                    || (Envelope.is(value) && Envelope.field(value, Envelope.AFTER) == null)) {
                return Optional.of("transform " + stage.name() + " keeps it out" + stage.rule() + ".");
            }
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        for (Stage<R> stage : stages) {
            Utils.closeQuietly(stage.transform(), stage.name());
            Utils.closeQuietly(stage.predicate(), stage.name());
        }
    }

    private @Nullable R apply(Stage<R> stage, R record) {
        try (LoaderSwap unused = loaderOf(stage.transform())) {
            Predicate<R> predicate = stage.predicate();
            return predicate == null || predicate.test(record) != stage.negate()
                    ? stage.transform().apply(record)
                    : record;
        } catch (RuntimeException e) {
            boolean ours = stage.transform().getClass().getName().startsWith("dev.millrace.");
            throw new PipelineStepException("the transform " + stage.name(), ours, e);
        }
    }

    @SuppressWarnings("unchecked") // So does a predicate.
    private Predicate<R> predicate(ConnectorSpec connector, String prefix, WorkerSetup worker) {
        Predicate<R> predicate = worker.create(connector.text(prefix + "type"), Predicate.class, connector);
        inOwnLoader(predicate, () -> predicate.configure(under(connector, prefix)));
        return predicate;
    }

    /** The condition is shown as it is written, since a placeholder in it may stand for a secret. */
    private static String ruleOf(ConnectorSpec connector, String prefix) {
        return Stream.of("condition", "predicate")
                .filter(setting -> connector.settings().containsKey(prefix + setting))
                .map(setting ->
                        ", by its " + setting + " " + connector.settings().get(prefix + setting))
                .findFirst()
                .orElse("");
    }

    private static Map<String, String> under(ConnectorSpec connector, String prefix) {
        return Utils.entriesWithPrefix(connector.resolved(), prefix);
    }
}
