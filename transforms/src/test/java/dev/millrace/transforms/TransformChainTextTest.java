package dev.millrace.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.Origin;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TransformChainTextTest {
    private static final String SELECT = "dev.millrace.transforms.SelectFields";

    @Test
    void hasOnlyWhatReachesTheTableAndNoAliases() {
        Map<String, String> settings = Map.of(
                "transforms",
                " a, ",
                "transforms.a.type",
                SELECT,
                "transforms.a.exclude",
                " iban",
                "transforms.a.tables",
                "shop\\.t");
        assertThat(new TransformChainText(settings).of(new Origin("p", "shop", "t"), "p.shop.t"))
                .isEqualTo("[{\"exclude\":\"iban\",\"type\":\"" + SELECT + "\"},{}]");
        assertThat(new TransformChainText(settings).of(new Origin("p", "shop", "u"), "p.shop.u"))
                .isEmpty();
    }

    @Test
    void trustsATopicPredicateOnlyWhileNothingMayHaveRenamedTheTopic() {
        Map<String, String> settings = new HashMap<>(Map.of(
                "transforms",
                "a",
                "transforms.a.type",
                SELECT,
                "transforms.a.predicate",
                "p",
                "transforms.a.negate",
                "true",
                "transforms.r.type",
                "RegexRouter",
                "predicates.p.type",
                "org.apache.kafka.connect.transforms.predicates.TopicNameMatches",
                "predicates.p.pattern",
                ".*\\.t"));
        assertThat(new TransformChainText(settings).of(new Origin("p", "shop", "t"), "p.shop.t"))
                .isEmpty();
        assertThat(new TransformChainText(settings).of(new Origin("p", "shop", "u"), "p.shop.u"))
                .contains(SELECT);
        settings.put("transforms", "r,a");
        assertThat(new TransformChainText(settings).of(new Origin("p", "shop", "t"), "p.shop.t"))
                .contains(SELECT, "negate", "pattern");
    }
}
