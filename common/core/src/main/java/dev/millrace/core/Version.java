package dev.millrace.core;

import java.util.Objects;

/** The version that every plugin reports to Connect. */
public final class Version {
    public static final String CURRENT =
            Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");

    private Version() {}
}
