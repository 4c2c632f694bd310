package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;

/** The server's answer, whatever its status. A body that is not JSON, such as a proxy's page, is a missing node. */
public record SearchReply(int status, JsonNode body) {
    private static final String NO_INDEX = "index_not_found_exception";

    public boolean ok() {
        return status / 100 == 2;
    }

    public JsonNode error() {
        return body.path("error");
    }

    /**
     * Whether a request that failed so is worth another try. A success gets here if its body makes no sense, and a 404
     * if an index or a proxy's route has just gone.
     */
    public static boolean mayPass(int status, JsonNode error) {
        return status < 300
                || status == 404
                || status == 408
                || status == 409
                || status == 429
                || status >= 500
                || isPaused(error);
    }

    /** One document's error in a multi-get comes without a status. */
    public static int statusOfLookup(String errorType) {
        return switch (errorType) {
            case "security_exception" -> 403;
            case "illegal_argument_exception" -> 400;
            default -> 503;
        };
    }

    /** Whether one document's error in a multi-get only says that there is none. */
    public static boolean meansNoDocument(String errorType) {
        return errorType.equals(NO_INDEX) || errorType.equals("routing_missing_exception");
    }

    public boolean meansNoIndex() {
        return error().path("type").asText().equals(NO_INDEX);
    }

    /** A closed or read-only index answers 400 or 403, like a bad document or a missing privilege. */
    public static boolean isPaused(JsonNode error) {
        String type = error.path("type").asText();
        return type.equals("index_closed_exception") || type.equals("cluster_block_exception");
    }

    /** Leaves out the body, which may hold documents. */
    @Override
    public String toString() {
        return ("HTTP " + status + " " + error().path("type").asText()).strip();
    }
}
