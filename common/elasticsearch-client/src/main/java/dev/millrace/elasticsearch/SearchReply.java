package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;

/** The server's answer, whatever its status. A body that is not JSON, such as a proxy's page, is a missing node. */
public record SearchReply(int status, JsonNode body) {
    static final String NO_INDEX = "index_not_found_exception";

    public boolean ok() {
        return status / 100 == 2;
    }

    public JsonNode error() {
        return body.path("error");
    }

    public boolean meansNoIndex() {
        return error().path("type").asText().equals(NO_INDEX);
    }

    /** Whether Elastic Serverless does not offer the request's API. */
    public boolean meansNoSuchApi() {
        return status == 410;
    }

    /** Returns the body of a success, and throws for any other reply. {@code action} follows "when asked to". */
    public JsonNode require(String action) {
        if (!ok() || !body.isObject()) {
            throw failure(action);
        }
        return body;
    }

    /** Like {@link #require(String)}, but returns one field of the body, and throws if the body lacks it. */
    public JsonNode require(String action, String field) {
        if (!require(action).has(field)) {
            throw failure(action);
        }
        return body.get(field);
    }

    /** The exception quotes the server's reason, so this is not for a bulk, whose reason may quote a document. */
    public SearchException failure(String action) {
        JsonNode rootCause = error().at("/root_cause/0");
        String reason = (rootCause.has("reason") ? rootCause : error())
                .path("reason")
                .asText()
                .replaceFirst("\\.$", "");
        String answer = "The cluster answered " + this + " when asked to " + action;
        return new SearchException(answer + (reason.isEmpty() ? "" : ": " + reason) + ".", status, error());
    }

    /** Leaves out the body, which may hold documents. */
    @Override
    public String toString() {
        return ("HTTP " + status + " " + error().path("type").asText()).strip();
    }
}
