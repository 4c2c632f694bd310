package dev.millrace.testbed;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Packages of any Debian suite, unpacked with all that they need, libc included. Nothing is installed. */
final class DebianPackages {
    private static final List<String> PROGRAMS = List.of(
            "sbin/mysqld", "sbin/mariadbd", "bin/my_print_defaults", "bin/resolveip", "bin/prometheus", "bin/promtool");
    private static final Pattern SUITE_INDEX = Pattern.compile("'(\\S+/debian)/dists/");

    private static final Pattern LISTED_VERSION = Pattern.compile("\\| +(\\S+) \\|");

    private DebianPackages() {}

    /** Returns the {@code usr} folder of the unpacked packages, which are all of one release series. */
    static Path unpack(String suite, String series, String... packages) {
        return Cache.SHARED
                .folder(
                        suite + "-" + packages[0] + "-" + series,
                        folder -> fill(folder, suite, series, List.of(packages)))
                .resolve("root/usr");
    }

    /**
     * Picks the series' build from what {@code apt-cache madison} printed, which lists the newest first. A mirror drops
     * a build when a newer one replaces it, so nothing narrower than a series can be pinned.
     */
    static String buildOf(String name, String series, String listing) {
        List<String> offered = LISTED_VERSION
                .matcher(listing)
                .results()
                .map(found -> found.group(1))
                .toList();
        return offered.stream()
                .filter(version -> version.matches("(\\d+:)?" + Pattern.quote(series) + "\\D.*"))
                .findFirst()
                .orElseThrow(() ->
                        new TestbedException(("The tests are pinned to %s %s, which Debian no longer has. It offers %s."
                                        + " Raise the version in Database.Kind or Prometheus, start a Docker engine, or set"
                                        + " MILLRACE_DEBIAN_MIRROR to a mirror that still has that series.")
                                .formatted(
                                        name,
                                        series,
                                        offered.isEmpty() ? "no version" : String.join(" and ", offered))));
    }

    private static void fill(Path folder, String suite, String series, List<String> packages) throws IOException {
        Path apt = folder.resolve("apt");
        download(apt, suite, series, packages);
        Path root = folder.resolve("root");
        try (DirectoryStream<Path> archives = Files.newDirectoryStream(apt.resolve("archives"), "*.deb")) {
            archives.forEach(archive -> new Command("dpkg-deb", "-x", archive, root).run());
        }
        new Command("rm", "-rf", apt).run();
        for (String name : PROGRAMS) {
            Path program = root.resolve("usr").resolve(name);
            if (Files.isRegularFile(program, LinkOption.NOFOLLOW_LINKS)) {
                bindToOwnLibraries(program, root);
            }
        }
    }

    private static void download(Path apt, String suite, String series, List<String> packages) throws IOException {
        Files.createDirectories(apt.resolve("lists/partial"));
        Files.createDirectories(apt.resolve("archives/partial"));
        Path sources = Files.writeString(
                apt.resolve("sources.list"),
                "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n"
                        .formatted(mirror(), suite));
        List<String> options = List.of(
                "-oAcquire::Retries=3",
                "-oDir::State=" + apt,
                "-oDir::State::status=" + Files.createFile(apt.resolve("status")),
                "-oDir::Cache=" + apt,
                "-oDir::Etc::SourceList=" + sources,
                "-oDir::Etc::SourceParts=/dev/null");
        new Command("apt-get", "-qq", options, "update", "--error-on=any").run();
        String build =
                buildOf(packages.get(0), series, new Command("apt-cache", options, "madison", packages.get(0)).run());
        List<String> pinned = packages.stream().map(name -> name + "=" + build).toList();
        new Command("apt-get", "-qq", options, "install", "--download-only", "--no-install-recommends", pinned).run();
    }

    private static String mirror() {
        String chosen = System.getenv().getOrDefault("MILLRACE_DEBIAN_MIRROR", "");
        if (!chosen.isBlank()) {
            return chosen.strip();
        }
        return SUITE_INDEX
                .matcher(new Command("apt-get", "update", "--print-uris").run())
                .results()
                .map(match -> match.group(1))
                .findFirst()
                .orElseThrow(() -> new TestbedException("apt knows no Debian mirror. Start a Docker engine, or "
                        + "install debian-archive-keyring and set MILLRACE_DEBIAN_MIRROR to a mirror's URL"));
    }

    private static void bindToOwnLibraries(Path program, Path root) throws IOException {
        String triplet = Machine.isArm() ? "aarch64-linux-gnu" : "x86_64-linux-gnu";
        String loaderName = Machine.isArm() ? "ld-linux-aarch64.so.1" : "ld-linux-x86-64.so.2";
        Path merged = root.resolve("usr/lib").resolve(triplet);
        Path split = root.resolve("lib").resolve(triplet);
        Path loader = (Files.exists(merged.resolve(loaderName)) ? merged : split).resolve(loaderName);
        Path real = Files.move(program, Path.of(program + ".real"));
        Machine.writeLauncher(program, loader, "--library-path", merged + ":" + split, real);
    }
}
