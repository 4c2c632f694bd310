package dev.millrace.testbed;

import java.util.List;
import java.util.stream.Stream;

/** The JVM options of a server. */
public record Jvm(List<String> options) {
    /** For tests: a small heap, and no optimizing compiler, which takes more than it gives in a short life. */
    public static final Jvm LIGHT = light("768m");

    public static Jvm light(String heap) {
        return new Jvm(List.of("-Xms" + heap, "-Xmx" + heap, "-XX:TieredStopAtLevel=1"));
    }

    /** For measurements: the JVM's defaults on a heap such as {@code 2g}. */
    public static Jvm full(String heap) {
        return new Jvm(List.of("-Xms" + heap, "-Xmx" + heap));
    }

    public Jvm with(String... more) {
        return new Jvm(Stream.concat(options.stream(), Stream.of(more)).toList());
    }
}
