package dev.millrace.testbed;

import java.util.List;
import java.util.stream.Stream;

/** The JVM options of a server. */
public record Jvm(List<String> options) {
    public static final Jvm LIGHT = light("768m");

    /** For tests, whose servers live too briefly to repay the optimizing compiler and the verifying of classes. */
    public static Jvm light(String heap) {
        return full(heap)
                .with("-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote");
    }

    /** For measurements: the JVM's defaults on a heap such as {@code 2g}. */
    public static Jvm full(String heap) {
        return new Jvm(List.of("-Xms" + heap, "-Xmx" + heap));
    }

    public Jvm with(String... more) {
        return new Jvm(Stream.concat(options.stream(), Stream.of(more)).toList());
    }
}
