package dev.millrace.core;

import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.kafka.connect.errors.ConnectException;

/** A task's MXBean, shown as {@code dev.millrace:type=…,connector=…,task=…} until it is closed. */
public final class MetricsBean implements AutoCloseable {
    /** A task that is slow to stop overlaps with its successor, and must not take that one's bean with it. */
    private static final Map<ObjectName, MetricsBean> OWNERS = new HashMap<>();

    private final ObjectName name;

    public MetricsBean(String type, String connector, int task, Object bean) {
        String value = connector.matches("[\\w.-]+") ? connector : ObjectName.quote(connector);
        try {
            name = new ObjectName("dev.millrace:type=" + type + ",connector=" + value + ",task=" + task);
            synchronized (OWNERS) {
                if (OWNERS.put(name, this) != null) {
                    ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
                }
                ManagementFactory.getPlatformMBeanServer().registerMBean(bean, name);
            }
        } catch (JMException e) {
            throw new ConnectException("Cannot publish the metrics of " + connector + ".", e);
        }
    }

    @Override
    public void close() {
        synchronized (OWNERS) {
            try {
                if (OWNERS.remove(name, this)) {
                    ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
                }
            } catch (JMException e) {
                throw new ConnectException("Cannot withdraw " + name + ".", e);
            }
        }
    }
}
