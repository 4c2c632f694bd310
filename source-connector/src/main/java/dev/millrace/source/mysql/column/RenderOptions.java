package dev.millrace.source.mysql.column;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The choices that a user has in how values are rendered.
 *
 * @param datetimeZone null to leave DATETIME without one
 */
public record RenderOptions(@Nullable ZoneId datetimeZone, boolean tinyIntOneIsBoolean) {}
