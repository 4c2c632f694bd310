package dev.millrace.elasticsearch;

import dev.millrace.aws.AwsCredentialsException;
import dev.millrace.core.ParsedSettings;
import java.io.IOException;
import java.util.Map;

/** Tries a connection at validation, with a request that needs no privilege. */
public final class ConnectionCheck {
    private static final int PATIENCE_MILLIS = 10_000;

    private ConnectionCheck() {}

    /** A client that gives up soon enough for someone who waits for a validation. */
    public static SearchClient impatientClient(SearchConnection to) {
        return new SearchClient(new SearchConnection(
                to.urls(),
                to.credentials(),
                to.tls(),
                Math.min(to.connectMillis(), PATIENCE_MILLIS),
                Math.min(to.readMillis(), PATIENCE_MILLIS),
                to.compress()));
    }

    /** Returns whether the cluster answers and accepts the credentials. If not, it adds the reason to the problems. */
    public static boolean passes(SearchClient client, SearchConnection connection, ParsedSettings problems) {
        try {
            SearchReply reply = client.transport.send("GET", "/millrace-connection-check/_mapping", Map.of(), null);
            boolean isAmazons = reply.error().path("type").asText().equals(AmazonRefusals.TYPE);
            if (isAmazons && (reply.status() == 401 || reply.status() == 408)) {
                problems.add(
                        connection.credentials().setting(),
                        "AWS refused the request: "
                                + reply.error().path("reason").asText()
                                + ". Check connection.aws.region, the credentials and the worker's clock.");
            } else if (reply.status() == 401) {
                problems.add(
                        connection.credentials().setting(),
                        "The cluster refused the credentials. Give a valid user and password, API key or token.");
            } else if (reply.status() >= 500 || !reply.body().isObject()) {
                problems.add(
                        SearchConnection.URL,
                        "The answer (" + reply + ") is not that of a working cluster. Check the port and the path.");
            } else {
                return true;
            }
        } catch (AwsCredentialsException e) {
            problems.add(connection.credentials().setting(), String.valueOf(e.getMessage()));
        } catch (IOException e) {
            if (SearchTls.isDistrust(e)) {
                problems.add(SearchTls.TRUSTSTORE, distrust(e));
            } else {
                problems.add(
                        SearchConnection.URL,
                        "The cluster does not answer (" + e + "). Check the host, the port, http or https, and"
                                + " whether it asks for a client certificate.");
            }
        }
        return false;
    }

    static String distrust(IOException failure) {
        return "The cluster's certificate is not trusted (" + failure.getMessage() + "). Set " + SearchTls.TRUSTSTORE
                + " to its authority's PEM file, and use a host name that the certificate holds.";
    }
}
