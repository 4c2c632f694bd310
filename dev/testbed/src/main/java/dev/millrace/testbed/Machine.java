package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the servers need to know of the machine that they run on. */
final class Machine {
    static final String LOOPBACK = "127.0.0.1";
    static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    /** The UDP twin of each port that was handed out. Holding it keeps other JVMs off a port whose server is not up. */
    private static final Set<DatagramSocket> CLAIMS = ConcurrentHashMap.newKeySet();

    private static final Pattern JAVA_VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");

    private Machine() {}

    static boolean isRoot() {
        return "root".equals(System.getProperty("user.name"));
    }

    static boolean isArm() {
        return "aarch64".equals(System.getProperty("os.arch"));
    }

    /** Below the ephemeral range, so that no outgoing connection takes it while its server restarts. */
    static int freePort() {
        return ThreadLocalRandom.current()
                .ints(1000, 10_000, 32_000)
                .filter(Machine::claim)
                .findFirst()
                .orElseThrow(() -> new TestbedException("No loopback port is free"));
    }

    private static boolean claim(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getByName(LOOPBACK))) {
            return CLAIMS.add(new DatagramSocket(probe.getLocalSocketAddress()));
        } catch (IOException taken) {
            return false;
        }
    }

    static Path javaHome(int atLeast) {
        if (Runtime.version().feature() >= atLeast) {
            return JAVA_HOME;
        }
        return attempt("look for Java " + atLeast, () -> {
            try (Stream<Path> homes = Files.list(Path.of("/usr/lib/jvm"))) {
                for (Path home : homes.sorted().toList()) {
                    Path release = home.resolve("release");
                    Matcher version = JAVA_VERSION.matcher(Files.exists(release) ? Files.readString(release) : "");
                    if (version.find() && Integer.parseInt(version.group(1)) >= atLeast) {
                        return home;
                    }
                }
            }
            throw new TestbedException("This server needs Java " + atLeast + " or later: install one in /usr/lib/jvm");
        });
    }

    /** Makes {@code script} a program that runs {@code command} with its own arguments added. */
    static void writeLauncher(Path script, Object... command) throws IOException {
        StringBuilder text = new StringBuilder("#!/bin/sh\nexec");
        for (Object word : command) {
            text.append(" '").append(word.toString().replace("'", "'\\''")).append('\'');
        }
        Files.createDirectories(script.getParent());
        Files.writeString(script, text.append(" \"$@\"\n"));
        new Command("chmod", "755", script).run();
    }
}
