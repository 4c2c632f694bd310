package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;

/** The server's answer, whatever its status. A body that is not JSON, such as a proxy's page, is a missing node. */
public record Reply(int status, JsonNode body) {
    public boolean ok() {
        return status / 100 == 2;
    }

    public JsonNode error() {
        return body.path("error");
    }

    /** Leaves out the body, which may hold documents. */
    @Override
    public String toString() {
        return ("HTTP " + status + " " + error().path("type").asText()).strip();
    }
}
