package dev.millrace.cli.reindex;

import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.sink.api.SinkContract;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The copy of a sink that fills the new index. Its settings are all the state that a reindex has. */
record RebuildSink(ConnectorSpec spec) {
    private static final String PHASE = "millrace.reindex.phase";
    private static final String CHANGES = "millrace.reindex.blueprint";
    private static final String OLD = "millrace.reindex.old";
    /** The build must not pass over a rejected row, and the copy needs a consumer group of its own. */
    private static final String NOT_COPIED = "errors\\.(tolerance|deadletterqueue\\..*)"
            + "|consumer\\.override\\.(group\\.id|group\\.instance\\.id|auto\\.offset\\.reset)";

    enum Phase {
        /** The connector is stopped, and the sources may not have been asked for the rows yet. */
        CREATED,
        FILLING,
        /** The sink has the new index, and needs nothing more of this connector. */
        HANDED_OVER
    }

    static String nameFor(String sink) {
        return sink + "-reindex";
    }

    static RebuildSink of(ConnectorSpec sink, String served, String old, String successor, String changes) {
        Map<String, String> settings = new LinkedHashMap<>(sink.settings());
        settings.keySet().removeIf(name -> name.matches(NOT_COPIED));
        settings.put(ConnectorSpec.OWNER, sink.name());
        settings.put(SinkContract.REBUILD_INDEX, served);
        settings.put(SinkContract.REBUILD_INTO, successor);
        settings.put(OLD, old);
        settings.put(CHANGES, changes);
        settings.put(PHASE, Phase.CREATED.name());
        return new RebuildSink(new ConnectorSpec(nameFor(sink.name()), settings, List.of(), sink.distrust()));
    }

    String name() {
        return spec.name();
    }

    String served() {
        return spec.text(SinkContract.REBUILD_INDEX);
    }

    String old() {
        return spec.text(OLD);
    }

    String successor() {
        return spec.text(SinkContract.REBUILD_INTO);
    }

    String changes() {
        return spec.text(CHANGES);
    }

    Phase phase() {
        return Phase.valueOf(spec.text(PHASE));
    }

    RebuildSink in(Phase phase) {
        return new RebuildSink(spec.with(Map.of(PHASE, phase.name())));
    }

    /** Returns false if the sink's settings have changed since the copy was made. */
    boolean isCopyOf(ConnectorSpec sink) {
        RebuildSink fresh = of(sink, served(), old(), successor(), changes());
        return spec.settings().equals(fresh.in(phase()).spec().settings());
    }
}
