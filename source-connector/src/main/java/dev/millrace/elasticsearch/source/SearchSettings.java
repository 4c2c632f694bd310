package dev.millrace.elasticsearch.source;

import dev.millrace.elasticsearch.Connection;
import dev.millrace.elasticsearch.Problems;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.Terms;
import dev.millrace.source.poll.engine.Flavor;
import dev.millrace.source.poll.engine.Plan;
import dev.millrace.source.poll.engine.PullSettings;
import dev.millrace.source.poll.engine.Upstream;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/** The Elasticsearch source's settings, parsed once. */
record SearchSettings(Connection connection, Selection documents, PullSettings pull) implements Plan {
    static ConfigDef definition() {
        ConfigDef settings = EmitSettings.definePrefix(Connection.define(new ConfigDef()), "<prefix>.<index>");
        return PullSettings.define(Selection.define(settings));
    }

    static SearchSettings of(Map<String, String> given) {
        Problems problems = new Problems(definition(), given);
        Optional<Connection> connection = Connection.parse(problems);
        Selection documents = Selection.parse(problems);
        problems.throwIfAny();
        return new SearchSettings(
                connection.orElseThrow(),
                documents,
                new PullSettings(new AbstractConfig(definition(), given, false), given));
    }

    @Override
    public Flavor flavor() {
        Terms terms = new Terms(
                "elasticsearch",
                "leave a field out with field.exclude.list",
                "leave the index out of the setting indices");
        return new Flavor(terms, "elasticsearch-source", "index");
    }

    @Override
    public String selection() {
        return documents.expression();
    }

    @Override
    public Upstream connect() {
        return new Indices(new Cluster(new SearchClient(connection)), documents, pull);
    }
}
