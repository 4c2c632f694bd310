package dev.millrace.elasticsearch.source;

import dev.millrace.core.Origin;
import dev.millrace.core.SettingException;
import dev.millrace.core.TopicNaming;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.poll.engine.Lookback;
import dev.millrace.source.poll.engine.PageReader;
import dev.millrace.source.poll.engine.PolledServer;
import dev.millrace.source.poll.engine.PollingSettings;
import dev.millrace.transforms.TransformChainText;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;

/** The indices of one cluster that the settings select. */
final class PolledCluster implements PolledServer {
    private final SourceCluster cluster;
    private final DocumentSelection selection;
    private final PollingSettings settings;
    private final TransformChainText transforms;
    private final IndexCatalog catalog;
    private final Lookback lookback;
    private final ReadAhead readAhead = new ReadAhead();
    private String clusterIdentity = "";

    PolledCluster(
            SourceCluster cluster,
            DocumentSelection selection,
            PollingSettings settings,
            TransformChainText transforms) {
        this.transforms = transforms;
        this.cluster = cluster;
        this.selection = selection;
        this.settings = settings;
        catalog = new IndexCatalog(cluster, selection);
        lookback = settings.newLookback();
    }

    @Override
    public Set<String> names() {
        clusterIdentity = catalog.clusterIdentity();
        return catalog.list(selection.expression());
    }

    @Override
    public long clockNanos() {
        return catalog.nowMillis() * 1_000_000;
    }

    @Override
    public PageReader open(String name, StoredOffset stored) {
        TopicSchema topic = topicSchemaOf(name);
        ShardSearcher searcher = new ShardSearcher(
                cluster,
                catalog.describe(name),
                selection,
                transforms.of(topic.origin(), topic.topic()),
                settings.pageBytes());
        clusterIdentity = catalog.clusterIdentity();
        return selection.goesBySeqNo()
                ? new SeqNoReader(topic, searcher, catalog, readAhead)
                : new TrackingFieldReader(topic, searcher, catalog, lookback);
    }

    @Override
    public String serverIdentity() {
        return clusterIdentity;
    }

    /** Each request may reach another cluster, so its identity is asked for after the answer that counts. */
    @Override
    public TableAccess accessTo(String name) {
        TableAccess access = catalog.accessTo(name);
        clusterIdentity = catalog.clusterIdentity();
        return access;
    }

    @Override
    public String grantRemedy(String name) {
        return SourceCluster.GRANT_REMEDY;
    }

    @Override
    public Optional<TableTrouble> troubleIn(String name, RuntimeException failure) {
        if (failure.getCause() instanceof SearchException cause && cause.lacksPrivilege()) {
            return TableAccess.DENIED.unlessGone(name, false, true, grantRemedy(name));
        }
        return failure instanceof SettingException refusal && refusal.setting().equals(DocumentSelection.TRACKING_FIELD)
                ? Optional.of(new TableTrouble(TableTrouble.Kind.UNUSABLE, refusal.reason()))
                : Optional.empty();
    }

    @Override
    public void close() {
        readAhead.close();
        cluster.close();
    }

    @Override
    public TopicSchema topicSchemaOf(String index) {
        String prefix = settings.topicPrefix();
        return TopicSchema.of(
                new Origin(prefix, "", index),
                TopicNaming.of(prefix, index, index.replaceAll("[^\\w.-]", "_"), index.hashCode()),
                key -> key.field(FoundDocuments.ID, Schema.OPTIONAL_STRING_SCHEMA)
                        .field(FoundDocuments.ROUTING, Schema.OPTIONAL_STRING_SCHEMA),
                null);
    }
}
