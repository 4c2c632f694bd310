package dev.millrace.core;

import java.util.Objects;

/** The version that every plugin reports to Connect. */
public final class MillraceVersion {
    public static final String CURRENT =
            Objects.requireNonNullElse(MillraceVersion.class.getPackage().getImplementationVersion(), "unpackaged");

    private MillraceVersion() {}
}
