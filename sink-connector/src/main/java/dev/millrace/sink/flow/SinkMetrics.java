package dev.millrace.sink.flow;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;

/** One task's metrics, which JMX shows as attributes. It is thread-safe. */
public final class SinkMetrics implements DynamicMBean {
    private final Map<SinkMetric, AtomicLong> values = new ConcurrentHashMap<>();

    public void add(SinkMetric metric, long amount) {
        value(metric).addAndGet(amount);
    }

    public void set(SinkMetric metric, long value) {
        value(metric).set(value);
    }

    public long get(SinkMetric metric) {
        return value(metric).get();
    }

    private AtomicLong value(SinkMetric metric) {
        return values.computeIfAbsent(metric, unused -> new AtomicLong());
    }

    @Override
    public Long getAttribute(String name) throws AttributeNotFoundException {
        return (Long) getAttributes(new String[] {name}).asList().stream()
                .findFirst()
                .orElseThrow(() -> new AttributeNotFoundException(name))
                .getValue();
    }

    @Override
    public AttributeList getAttributes(String[] names) {
        return new AttributeList(Stream.of(names)
                .flatMap(name -> Stream.of(SinkMetric.values()).filter(metric -> metric.attribute.equals(name)))
                .map(metric -> new Attribute(metric.attribute, value(metric).get()))
                .toList());
    }

    @Override
    public MBeanInfo getMBeanInfo() {
        MBeanAttributeInfo[] attributes = Stream.of(SinkMetric.values())
                .map(metric -> new MBeanAttributeInfo(metric.attribute, "long", metric.attribute, true, false, false))
                .toArray(MBeanAttributeInfo[]::new);
        return new MBeanInfo(getClass().getName(), "A sink task's metrics", attributes, null, null, null);
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
        throw new AttributeNotFoundException("Metrics are read-only.");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
        return new AttributeList();
    }

    @Override
    public Object invoke(String operation, Object[] arguments, String[] signature) {
        throw new UnsupportedOperationException(operation);
    }
}
