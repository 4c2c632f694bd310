package dev.millrace.testbed;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Builds from conda-forge, fetched by the {@code micromamba} on the PATH. */
final class CondaPackages {
    private CondaPackages() {}

    /** The x86-64 build, as there is no other; on Arm it is emulated, which suits results but not timings. */
    static Path mysql(String version) {
        List<String> packages = version.equals("5.7")
                ? List.of("mysql=5.7", "sysroot_linux-64=2.17")
                : List.of("mysql-server=" + version, "sysroot_linux-64");
        return Cache.SHARED
                .folder("mysql-" + version, folder -> {
                    Path home = folder.resolve("env");
                    new Command(
                                    "micromamba",
                                    "create",
                                    "-qy",
                                    "-p",
                                    home,
                                    "-c",
                                    "conda-forge",
                                    "--platform=linux-64",
                                    packages)
                            .with(Map.of("CONDA_OVERRIDE_GLIBC", "2.36"))
                            .run();
                    Path launcher = home.resolve("sbin/mysqld");
                    Path program = home.resolve("bin/mysqld");
                    if (Machine.isArm()) {
                        Path qemu = DebianPackages.unpack("bookworm", "7.2", "qemu-user-static")
                                .resolve("bin/qemu-x86_64-static");
                        Machine.writeLauncher(
                                launcher, qemu, "-L", home.resolve("x86_64-conda-linux-gnu/sysroot"), program);
                    } else {
                        Machine.writeLauncher(launcher, program);
                    }
                })
                .resolve("env");
    }

    /** Installed by its address, since the solver would ask for a JDK that conda-forge lacks on Arm. */
    static Path opensearch(String version) {
        return Cache.SHARED
                .folder("opensearch-" + version, folder -> {
                    String listing =
                            new Command("micromamba", "search", "-c", "conda-forge", "--json", "opensearch").run();
                    String address = Json.parse(listing.substring(listing.indexOf('{')))
                            .at("/result/pkgs")
                            .valueStream()
                            .filter(build -> build.path("version").asText().equals(version))
                            .map(build -> build.path("url").asText())
                            .findFirst()
                            .orElseThrow(() -> new TestbedException("conda-forge has no OpenSearch " + version));
                    new Command("micromamba", "create", "-qy", "-p", folder.resolve("env"), address).run();
                })
                .resolve("env/libexec/opensearch");
    }
}
