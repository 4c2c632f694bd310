package dev.millrace.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.MetricsBean;
import dev.millrace.sink.flow.SinkMetric;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.source.binlog.merge.BinlogMetricsMXBean;
import dev.millrace.source.poll.engine.PollingMetricsMXBean;
import dev.millrace.testbed.Project;
import io.prometheus.jmx.JmxCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.management.MalformedObjectNameException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real exporter runs the example's rules on MBeans whose every value is 2,000. */
class MonitoringTest {
    private static final Path FOLDER = Project.root().resolve("examples/monitoring");
    private static final Map<String, Class<?>> BEANS = Map.of(
            "mysql-source", BinlogMetricsMXBean.class,
            "mysql-polling-source", PollingMetricsMXBean.class,
            "elasticsearch-source", PollingMetricsMXBean.class,
            "sink", SinkMetrics.class);
    private static final Map<String, MetricSnapshot> EXPORTED = new TreeMap<>();

    @BeforeAll
    static void scrape() throws IOException, MalformedObjectNameException {
        List<MetricsBean> beans = BEANS.entrySet().stream()
                .map(bean -> new MetricsBean(bean.getKey(), "my shop", 0, filled(bean.getValue())))
                .toList();
        try {
            PrometheusRegistry registry = new PrometheusRegistry();
            new JmxCollector(FOLDER.resolve("jmx-exporter.yaml").toFile()).register(registry);
            registry.scrape()
                    .forEach(metric -> EXPORTED.put(
                            metric.getMetadata().getPrometheusName()
                                    + (metric instanceof CounterSnapshot ? "_total" : ""),
                            metric));
        } finally {
            beans.forEach(MetricsBean::close);
        }
    }

    @Test
    void everyAttributeBecomesAMetricOfItsOwn() {
        int attributes = BEANS.values().stream()
                .mapToInt(bean -> bean == SinkMetrics.class ? SinkMetric.values().length : bean.getMethods().length)
                .sum();
        assertThat(EXPORTED.keySet())
                .filteredOn(name -> name.startsWith("millrace_"))
                .hasSize(attributes)
                .noneMatch(name -> name.contains("milli_") || name.contains("millis"));
    }

    @Test
    void timesAreInSecondsAndLabelsAreBare() {
        GaugeSnapshot.GaugeDataPointSnapshot point = ((GaugeSnapshot)
                        EXPORTED.get("millrace_mysql_polling_source_seconds_since_last_poll"))
                .getDataPoints()
                .get(0);

        assertThat(point.getValue()).isEqualTo(2);
        assertThat(List.of("connector", "task", "table"))
                .map(point.getLabels()::get)
                .containsExactly("my shop", "0", "shop.orders");
    }

    /** MonitoringIT fires each alert, but not through each of its metrics. */
    @ParameterizedTest
    @ValueSource(strings = {"prometheus-rules.yaml", "grafana-dashboard.json"})
    void usesOnlyMetricsThatAreExported(String file) throws IOException {
        assertThat(Pattern.compile("millrace_(?!verify)\\w+")
                        .matcher(Files.readString(FOLDER.resolve(file)))
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .isSubsetOf(EXPORTED.keySet());
    }

    private static boolean holdsText(Method attribute) {
        return ((ParameterizedType) attribute.getGenericReturnType()).getActualTypeArguments()[1] == String.class;
    }

    private static Object filled(Class<?> bean) {
        if (bean == SinkMetrics.class) {
            SinkMetrics metrics = new SinkMetrics();
            List.of(SinkMetric.values()).forEach(metric -> metrics.set(metric, 2000));
            return metrics;
        }
        return Proxy.newProxyInstance(
                bean.getClassLoader(),
                new Class<?>[] {bean},
                (proxy, method, arguments) -> method.getReturnType() == Map.class
                        ? Map.of("shop.orders", holdsText(method) ? "hidden: The user may not read it." : 2000L)
                        : (Object) 2000L);
    }
}
