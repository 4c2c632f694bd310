package dev.millrace.cli.survey;

import dev.millrace.cli.console.Failure;
import dev.millrace.cli.pipeline.Definition;
import dev.millrace.cli.verify.expect.Rendering;
import dev.millrace.cli.verify.expect.Source;
import dev.millrace.cli.verify.expect.Subject;
import dev.millrace.cli.verify.expect.Transit;
import dev.millrace.elasticsearch.Problems;
import dev.millrace.sink.SinkPreview;
import dev.millrace.sink.flow.Write;
import dev.millrace.sink.route.Placement;
import dev.millrace.sink.route.Router;
import dev.millrace.sink.route.Targets;
import dev.millrace.source.emit.Feed;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.sink.SinkRecord;

/** Says where one sink puts its sources' tables. */
public final class Placements {
    private static final int SAMPLE_ROWS = 20;

    private final SinkPreview preview;
    private final Router router;

    public Placements(Definition sink) {
        Map<String, String> settings = sink.resolved();
        preview = new SinkPreview(settings);
        ConfigDef definition = Targets.defineNamed(Targets.define(new ConfigDef()), settings);
        router = new Router(new Targets(new Problems(definition, settings), settings));
    }

    /** Those that may reach the sink. */
    public List<Subject> tables(Source source) {
        return source.subjects(preview);
    }

    /** Without reading a row. The shapes are known only where the records reach the sink as they were made. */
    public List<Placement> of(Subject table) {
        Transit transit = table.source().transit();
        Feed feed = table.rows().feed();
        SinkRecord marker = transit.carry(table.rows().marker());
        return marker == null
                ? List.of()
                : router.placements(
                        marker.topic(),
                        feed.origin(),
                        transit.isPlain() ? feed.rowType().schema() : null);
    }

    /** As {@link #of}, and with the shapes that the first rows have. Throws if one of those would be rejected. */
    public Set<Placement> sampled(Subject table) {
        Set<Placement> placements = new LinkedHashSet<>(of(table));
        for (Rendering row : table.render(table.rows().next(null, SAMPLE_ROWS).rows())) {
            if (row.rejection() != null) {
                throw new Failure("The row " + row.key() + " would be rejected by " + row.rejection());
            }
            for (Write write : row.documents()) {
                placements.add(new Placement(
                        write.destination(),
                        Objects.requireNonNull(write.document()).shape(),
                        false));
            }
        }
        return placements;
    }
}
