package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;

/** Sends JSON to one server and returns its answer, whatever the status. */
final class JsonClient {
    private final String url;
    private final HttpClient client;
    private final Map<String, String> headers;

    JsonClient(String url, HttpClient.Builder client, Map<String, String> headers) {
        this.url = url;
        this.client = client.version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
        this.headers = headers;
    }

    JsonNode send(String method, String path, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Duration.ofMinutes(2))
                .header("Content-Type", "application/json")
                .header("Accept", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        headers.forEach(request::header);
        return Json.parse(attempt(
                method + " " + url + path,
                () -> client.send(request.build(), HttpResponse.BodyHandlers.ofString())
                        .body()));
    }
}
