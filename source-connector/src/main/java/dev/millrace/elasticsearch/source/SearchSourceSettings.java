package dev.millrace.elasticsearch.source;

import dev.millrace.core.ParsedSettings;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.SourceTerms;
import dev.millrace.source.poll.engine.PolledServer;
import dev.millrace.source.poll.engine.PollingSettings;
import dev.millrace.source.poll.engine.PollingSource;
import dev.millrace.transforms.TransformChainText;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;

/** The Elasticsearch source's settings, parsed once. */
record SearchSourceSettings(
        SearchConnection connection,
        DocumentSelection documents,
        PollingSettings polling,
        TransformChainText transforms)
        implements PollingSource {
    static ConfigDef definition() {
        ConfigDef settings = EmitSettings.definePrefix(SearchConnection.define(new ConfigDef()), "<prefix>.<index>");
        return PollingSettings.define(DocumentSelection.define(settings));
    }

    static SearchSourceSettings of(Map<String, String> given) {
        ParsedSettings problems = new ParsedSettings(definition(), given);
        Optional<SearchConnection> connection = SearchConnection.parse(problems);
        DocumentSelection documents = DocumentSelection.parse(problems);
        problems.throwIfAny();
        return new SearchSourceSettings(
                connection.orElseThrow(),
                documents,
                new PollingSettings(problems, given),
                new TransformChainText(given));
    }

    @Override
    public Kind kind() {
        SourceTerms terms = new SourceTerms(
                "elasticsearch",
                "leave a field out with field.exclude.list",
                "leave the index out of the setting indices");
        return new Kind(terms, "elasticsearch-source", "index");
    }

    @Override
    public String selection() {
        return documents.expression();
    }

    @Override
    public PolledServer connect() {
        return new PolledCluster(new SourceCluster(new SearchClient(connection)), documents, polling, transforms);
    }
}
