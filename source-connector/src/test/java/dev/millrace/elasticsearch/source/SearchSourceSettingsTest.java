package dev.millrace.elasticsearch.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.emit.SourceTerms;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.SettingsReference;
import dev.millrace.testbed.SourceRun;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SearchSourceSettingsTest {
    @Test
    void theReferenceListsEverySettingAndItsDefault() {
        assertThat(Path.of("../docs/settings/elasticsearch-source.md"))
                .content(UTF_8)
                .endsWith(SettingsReference.markdown(SearchSourceSettings.definition()));
    }

    @Test
    void sharedErrorsNameItsOwnSettings() {
        SourceTerms terms = SearchSourceSettings.of(Project.example("elasticsearch-source.json"))
                .kind()
                .terms();

        assertThat(List.of(terms.leavingOutField(), terms.leavingOutTable()))
                .map(remedy -> remedy.substring(remedy.lastIndexOf(' ') + 1))
                .isSubsetOf(SearchSourceSettings.definition().names());
    }

    @Test
    void eachMalformedSettingIsReportedOnItself() {
        Map<String, String> bad = Map.of(
                "connection.url", "ftp://127.0.0.1",
                "topic.prefix", "my copy",
                "indices", "remote:logs",
                "query", "{\"query\": {\"match_all\": {}}, \"size\": 10}",
                "poll.schedule", "hourly",
                "lookback.ms", "-1");

        assertThat(new SourceRun(ElasticsearchSourceConnector::new, bad).problems())
                .containsOnlyKeys(bad.keySet());
        assertThatThrownBy(() -> SearchSourceSettings.of(bad))
                .hasMessageContainingAll(bad.keySet().toArray(String[]::new));
    }

    @Test
    void aWildcardReachesTheClustersOwnIndicesOnlyByTheirDot() {
        assertThat(selecting("*").mayReach(".kibana")).isFalse();
        assertThat(selecting("*").mayReach(".ds-logs-000001")).isTrue();
        assertThat(selecting(".kib*").mayReach(".kibana")).isTrue();
    }

    private static DocumentSelection selecting(String indices) {
        return SearchSourceSettings.of(
                        Map.of("connection.url", "http://127.0.0.1:1", "topic.prefix", "p", "indices", indices))
                .documents();
    }
}
