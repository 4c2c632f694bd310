package dev.millrace.elasticsearch.source;

import dev.millrace.core.Origin;
import dev.millrace.source.emit.Feed;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.Topics;
import dev.millrace.source.poll.engine.Follower;
import dev.millrace.source.poll.engine.Lookback;
import dev.millrace.source.poll.engine.PullSettings;
import dev.millrace.source.poll.engine.Upstream;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;

/** The indices of one cluster that the settings select. */
final class Indices implements Upstream {
    private final Cluster cluster;
    private final Selection selection;
    private final PullSettings settings;
    private final Catalog catalog;
    private final Lookback lookback;
    private final ReadAhead ahead = new ReadAhead();
    private String clusterIdentity = "";

    Indices(Cluster cluster, Selection selection, PullSettings settings) {
        this.cluster = cluster;
        this.selection = selection;
        this.settings = settings;
        catalog = new Catalog(cluster, selection);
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
    public Follower follow(String name) {
        Searches searches = new Searches(cluster, catalog.describe(name), selection, settings.pageBytes());
        clusterIdentity = catalog.clusterIdentity();
        return selection.goesBySeqNo()
                ? new SeqNoFollower(
                        feed(name), searches, catalog, () -> Checkpoints.of(cluster, searches.index()), ahead)
                : new FieldFollower(feed(name), searches, catalog, selection, lookback);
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
        return Cluster.GRANT_REMEDY;
    }

    @Override
    public Optional<TableTrouble> troubleIn(String name, RuntimeException failure) {
        if (!(failure instanceof RefusedException refusal)) {
            return Optional.empty();
        } else if (refusal.isDenied()) {
            return TableAccess.DENIED.unlessGone(name, false, true, grantRemedy(name));
        }
        return refusal.setting().equals(Selection.TRACKING_FIELD)
                ? Optional.of(new TableTrouble(TableTrouble.Kind.UNUSABLE, String.valueOf(refusal.getMessage())))
                : Optional.empty();
    }

    @Override
    public Feed remainsOf(String name) {
        return feed(name);
    }

    /** An interrupt ends the client's wait. */
    @Override
    public void abort() {}

    @Override
    public void close() {
        ahead.close();
        cluster.close();
    }

    private Feed feed(String index) {
        String prefix = settings.topicPrefix();
        return new Feed(
                new Origin(prefix, "", index),
                Topics.of(prefix, index, index.replaceAll("[^\\w.-]", "_"), index.hashCode()),
                key -> key.field(Found.ID, Schema.OPTIONAL_STRING_SCHEMA)
                        .field(Found.ROUTING, Schema.OPTIONAL_STRING_SCHEMA));
    }
}
