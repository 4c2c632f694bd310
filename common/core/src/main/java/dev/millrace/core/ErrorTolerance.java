package dev.millrace.core;

import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Objects;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * A task's {@code errors.tolerance}, and how many records have failed under it. Connect passes over a record that a
 * transform or a converter fails on just as over one that a filter drops. Only its metrics tell the two apart.
 */
public record ErrorTolerance(String connector, int task, boolean isTolerant) {
    /** Stands for a count that Connect does not publish. Callers then assume that records have failed. */
    public static final long UNKNOWN = -1;

    public static ErrorTolerance of(Map<String, String> settings, int task) {
        return new ErrorTolerance(
                settings.getOrDefault("name", ""),
                task,
                Objects.toString(settings.get("errors.tolerance"), "").strip().equalsIgnoreCase("all"));
    }

    /** Counts the records that a transform, a converter or the producer has failed on. */
    public long failedRecords() {
        return count("total-record-failures");
    }

    /** Counts the records that a transform or a converter has failed on, without those that a sink task reports. */
    public long skippedRecords() {
        return count("total-records-skipped");
    }

    private long count(String metric) {
        if (!isTolerant) {
            return 0;
        }
        // Kafka quotes the names that have other characters than these.
        try {
            ObjectName bean = new ObjectName("kafka.connect:type=task-error-metrics,connector="
                    + (connector.matches("[\\w%. \t-]*") ? connector : ObjectName.quote(connector)) + ",task=" + task);
            return ((Number) ManagementFactory.getPlatformMBeanServer().getAttribute(bean, metric)).longValue();
        } catch (JMException e) {
            return UNKNOWN;
        }
    }
}
