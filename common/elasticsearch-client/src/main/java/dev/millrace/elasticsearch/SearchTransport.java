package dev.millrace.elasticsearch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import org.apache.http.ContentTooLongException;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpHost;
import org.apache.http.conn.ssl.DefaultHostnameVerifier;
import org.apache.http.conn.ssl.NoopHostnameVerifier;
import org.apache.http.entity.ContentType;
import org.apache.http.impl.nio.reactor.IOReactorConfig;
import org.apache.http.message.BasicHeader;
import org.apache.http.nio.ContentEncoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.entity.NByteArrayEntity;
import org.elasticsearch.client.Cancellable;
import org.elasticsearch.client.Request;
import org.elasticsearch.client.RequestOptions;
import org.elasticsearch.client.Response;
import org.elasticsearch.client.ResponseException;
import org.elasticsearch.client.ResponseListener;
import org.elasticsearch.client.RestClient;
import org.elasticsearch.client.RestClientBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP layer under {@link SearchClient}, and the only class that sends requests with the HTTP library. The library
 * sends each request to one node and never repeats it. This class then tries the other nodes, except for a bulk, which
 * must not arrive late. An {@link IOException} means that there was no answer.
 */
public final class SearchTransport implements AutoCloseable {
    private static final ContentType LINES = ContentType.create("application/x-ndjson");
    private static final int MAX_CONNECTIONS = 64;
    private static final Set<Integer> NODE_IS_DOWN = Set.of(502, 503, 504);
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final NodeRotation nodes;

    /** Thrown when a bulk has no answer by its deadline. The bulk may still have taken effect. */
    static final class DeadlineExceededException extends IOException {
        private static final long serialVersionUID = 1;
    }

    public SearchTransport(SearchConnection connection) {
        nodes = new NodeRotation(
                connection.urls().stream().map(url -> connect(url, connection)).toList());
    }

    private static RestClient connect(URI url, SearchConnection connection) {
        RestClientBuilder builder = RestClient.builder(HttpHost.create(url.getScheme() + "://" + url.getRawAuthority()))
                .setCompressionEnabled(connection.compress())
                // A redirect would carry the credentials to a host that nobody configured.
                .setRequestConfigCallback(requests -> requests.setRedirectsEnabled(false)
                        .setConnectTimeout(connection.connectMillis())
                        .setSocketTimeout(connection.readMillis()))
                .setHttpClientConfigCallback(http -> http.disableAuthCaching() // The header is ours.
                        .setSSLContext(connection.tls().context())
                        .setSSLHostnameVerifier(
                                connection.tls().checksHostName()
                                        ? new DefaultHostnameVerifier()
                                        : NoopHostnameVerifier.INSTANCE)
                        .setMaxConnPerRoute(MAX_CONNECTIONS)
                        .setMaxConnTotal(MAX_CONNECTIONS)
                        .setDefaultIOReactorConfig(IOReactorConfig.custom()
                                .setIoThreadCount(1)
                                .setSoKeepAlive(true)
                                // Otherwise the system would go on delivering a request that we have given up.
                                .setSoLinger(0)
                                .build()));
        String authorization = connection.credentials().header().value();
        if (!authorization.isEmpty()) {
            builder.setDefaultHeaders(new Header[] {new BasicHeader("Authorization", authorization)});
        }
        URI first = connection.urls().get(0);
        if (!first.getRawPath().isEmpty()) {
            builder.setPathPrefix(first.getRawPath());
        }
        return builder.build();
    }

    public SearchReply send(String method, String path, Map<String, String> parameters, @Nullable Object body)
            throws IOException {
        return parse(perform(new Request(method, path), parameters, body == null ? null : json(body)));
    }

    /**
     * Posts the first {@code length} bytes of {@code lines} to {@code _bulk}, on one node. At the deadline, which is a
     * value of {@link System#nanoTime}, it drops the connection. After a failure, the next call goes to another node.
     */
    SearchReply bulk(Map<String, String> parameters, byte[] lines, int length, long deadlineNanos) throws IOException {
        Request request = new Request("POST", "/_bulk");
        request.addParameters(parameters);
        request.setEntity(new NByteArrayEntity(lines, 0, length, LINES) {
            /** Checks the deadline too, since after a freeze this thread may run before the one that cancels. */
            @Override
            public void produceContent(ContentEncoder encoder, IOControl control) throws IOException {
                if (System.nanoTime() - deadlineNanos >= 0) {
                    throw new DeadlineExceededException();
                }
                super.produceContent(encoder, control);
            }
        });
        RestClient node = nodes.nextOrder().get(0);
        boolean works = false;
        try {
            Response response = performBy(deadlineNanos, node, request);
            works = isUp(response);
            return parse(response);
        } finally {
            nodes.report(node, works);
        }
    }

    private static Response performBy(long deadlineNanos, RestClient node, Request request) throws IOException {
        CompletableFuture<Response> answer = new CompletableFuture<>();
        Cancellable call = node.performRequestAsync(request, new ResponseListener() {
            @Override
            public void onSuccess(Response response) {
                answer.complete(response);
            }

            @Override
            public void onFailure(Exception failure) {
                answer.completeExceptionally(failure);
            }
        });
        try {
            return answer.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof ResponseException refusal) {
                return refusal.getResponse();
            }
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (TimeoutException e) {
            call.cancel();
            throw new DeadlineExceededException();
        } catch (InterruptedException e) {
            call.cancel();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The bulk was interrupted.");
        }
    }

    /** See {@link SearchClient#fetch}. */
    Optional<RawSearchReply> fetch(
            String path, Map<String, String> parameters, Object body, int maxBytes, IntFunction<byte[]> allocator)
            throws IOException {
        Request request = new Request("POST", path);
        RequestOptions.Builder options = RequestOptions.DEFAULT.toBuilder();
        options.setHttpAsyncResponseConsumerFactory(() -> new BoundedResponseConsumer(maxBytes));
        request.setOptions(options);
        try {
            return Optional.of(raw(perform(request, parameters, json(body)), maxBytes + 1, allocator))
                    .filter(reply -> reply.length() <= maxBytes);
        } catch (IOException e) {
            if (e.getCause() instanceof ContentTooLongException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static SearchReply parse(Response response) throws IOException {
        return new SearchReply(response.getStatusLine().getStatusCode(), read(content(response)));
    }

    private Response perform(Request request, Map<String, String> parameters, @Nullable HttpEntity entity)
            throws IOException {
        request.addParameters(parameters);
        request.setEntity(entity);
        for (Iterator<RestClient> order = nodes.nextOrder().iterator(); ; ) {
            RestClient node = order.next();
            try {
                Response response = performOn(node, request);
                nodes.report(node, isUp(response));
                if (isUp(response) || !order.hasNext()) {
                    return response;
                }
            } catch (IOException e) {
                boolean answered = e.getCause() instanceof ContentTooLongException;
                nodes.report(node, answered);
                if (answered || !order.hasNext()) {
                    throw e;
                }
            }
        }
    }

    private static boolean isUp(Response response) {
        return !NODE_IS_DOWN.contains(response.getStatusLine().getStatusCode());
    }

    private static Response performOn(RestClient node, Request request) throws IOException {
        try {
            return node.performRequest(request);
        } catch (ResponseException refusal) {
            return refusal.getResponse();
        } catch (RuntimeException e) {
            // The library wraps failures of the protocol, such as a reply that is not HTTP.
            if (e.getCause() instanceof org.apache.http.HttpException) {
                throw new IOException("The reply is not HTTP.", e);
            }
            throw e;
        }
    }

    private static HttpEntity json(Object body) throws IOException {
        return new NByteArrayEntity(JSON.writeValueAsBytes(body), ContentType.APPLICATION_JSON);
    }

    private static InputStream content(Response response) throws IOException {
        HttpEntity entity = response.getEntity();
        return entity == null ? InputStream.nullInputStream() : entity.getContent();
    }

    private static RawSearchReply raw(Response response, int limit, IntFunction<byte[]> allocator) throws IOException {
        int status = response.getStatusLine().getStatusCode();
        int length =
                response.getEntity() == null ? 0 : (int) response.getEntity().getContentLength();
        if (length < 0) {
            byte[] unzipped = content(response).readNBytes(limit);
            return new RawSearchReply(status, unzipped, unzipped.length);
        }
        byte[] bytes = allocator.apply(length);
        return new RawSearchReply(status, bytes, content(response).readNBytes(bytes, 0, length));
    }

    static JsonNode read(InputStream body) throws IOException {
        try {
            return JSON.readTree(body);
        } catch (JsonProcessingException notJson) {
            return MissingNode.getInstance();
        }
    }

    @Override
    public void close() {
        try {
            nodes.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
