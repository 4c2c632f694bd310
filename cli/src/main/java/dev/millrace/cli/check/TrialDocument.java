package dev.millrace.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A sample document as the index would get it, and the key of its row. */
record TrialDocument(String key, @Nullable String routing, JsonNode source) {}
