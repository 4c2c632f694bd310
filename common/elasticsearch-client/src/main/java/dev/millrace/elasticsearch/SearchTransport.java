package dev.millrace.elasticsearch;

import dev.millrace.aws.AwsSigner;
import dev.millrace.core.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;
import org.apache.http.ContentTooLongException;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequestInterceptor;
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
final class SearchTransport implements AutoCloseable {
    private static final ContentType LINES = ContentType.create("application/x-ndjson");
    private static final HttpEntity NO_BODY = new NByteArrayEntity(new byte[0]);
    private static final String GZIP = "gzip";
    private static final int MAX_CONNECTIONS = 64;
    private static final Set<Integer> NODE_IS_DOWN = Set.of(502, 503, 504);

    private final NodeRotation nodes;
    private final boolean compresses;

    /** Thrown when a bulk has no answer by its deadline. The bulk may still have taken effect. */
    static final class DeadlineExceededException extends IOException {}

    SearchTransport(SearchConnection connection) {
        compresses = connection.compress();
        nodes = new NodeRotation(
                connection.urls().stream().map(url -> connect(url, connection)).toList());
    }

    private static RestClient connect(URI url, SearchConnection connection) {
        String origin = url.getScheme() + "://" + url.getRawAuthority();
        AwsSigner signer = connection.credentials().signer();
        HttpRequestInterceptor signing = signer == null ? null : new SigningInterceptor(signer, origin);
        RestClientBuilder builder = RestClient.builder(HttpHost.create(origin))
                // A redirect would carry the credentials to a host that nobody configured.
                .setRequestConfigCallback(requests -> requests.setRedirectsEnabled(false)
                        .setConnectTimeout(connection.connectMillis())
                        .setSocketTimeout(connection.readMillis()))
                .setHttpClientConfigCallback(http -> http.disableAuthCaching() // We set the header ourselves.
                        .addInterceptorLast(signing)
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
        List<Header> headers = new ArrayList<>();
        if (!authorization.isEmpty()) {
            headers.add(new BasicHeader("Authorization", authorization));
        }
        if (connection.compress()) {
            headers.add(new BasicHeader("Accept-Encoding", GZIP));
        }
        builder.setDefaultHeaders(headers.toArray(Header[]::new));

        if (!url.getRawPath().isEmpty()) {
            builder.setPathPrefix(url.getRawPath());
        }
        return builder.build();
    }

    SearchReply send(String method, String path, Map<String, String> parameters, @Nullable Object body)
            throws IOException {
        return read(performOnAnyNode(request(method, path, parameters, body)), Integer.MAX_VALUE, byte[]::new)
                .parsed();
    }

    /**
     * Posts the first {@code length} bytes of {@code lines} to {@code _bulk}, on one node. At the deadline, which is a
     * value of {@link System#nanoTime}, it drops the connection. After a failure, the next call goes to another node.
     */
    SearchReply bulk(Map<String, String> parameters, byte[] lines, int length, long deadlineNanos) throws IOException {
        Request request = request("POST", "/_bulk", parameters, null);
        request.setEntity(entity(lines, length, LINES, () -> System.nanoTime() - deadlineNanos >= 0));
        Response response = perform(nodes.nextOrder().get(0), request, deadlineNanos - System.nanoTime());
        return read(response, Integer.MAX_VALUE, byte[]::new).parsed();
    }

    /** The library would compress into chunks of unknown length, which a signature cannot cover. */
    private HttpEntity entity(byte[] bytes, int length, ContentType type, BooleanSupplier isLate) throws IOException {
        byte[] sent = compresses ? gzip(bytes, length) : bytes;
        NByteArrayEntity entity = new NByteArrayEntity(sent, 0, compresses ? sent.length : length, type) {
            /** Checks the deadline too, since after a freeze this thread may run before the one that cancels. */
            @Override
            public void produceContent(ContentEncoder encoder, IOControl control) throws IOException {
                if (isLate.getAsBoolean()) {
                    throw new DeadlineExceededException();
                }
                super.produceContent(encoder, control);
            }
        };
        entity.setContentEncoding(compresses ? GZIP : null);
        return entity;
    }

    private static byte[] gzip(byte[] bytes, int length) throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
            out.write(bytes, 0, length);
        }
        return zipped.toByteArray();
    }

    /** Sends a request to one node, and tells the rotation whether that node works. */
    private Response perform(RestClient node, Request request, long timeoutNanos) throws IOException {
        long began = System.nanoTime(); // Signing may have to wait for credentials.
        CompletableFuture<Response> answer = new CompletableFuture<>();
        Cancellable call = node.performRequestAsync(request, new ResponseListener() {
            @Override
            public void onSuccess(Response response) {
                answer.complete(response);
            }

            @Override
            public void onFailure(Exception failure) {
                if (failure instanceof ResponseException refusal) {
                    answer.complete(refusal.getResponse());
                } else {
                    answer.completeExceptionally(failure);
                }
            }
        });
        boolean works = false;
        try {
            Response response = answer.get(timeoutNanos - (System.nanoTime() - began), TimeUnit.NANOSECONDS);
            works = isUp(response);
            return response;
        } catch (ExecutionException e) {
            works = e.getCause() instanceof ContentTooLongException;
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (TimeoutException e) {
            call.cancel();
            throw new DeadlineExceededException();
        } catch (InterruptedException e) {
            call.cancel();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The request was interrupted.");
        } finally {
            nodes.report(node, works);
        }
    }

    /** See {@link SearchClient#fetch}. */
    Optional<RawSearchReply> fetch(
            String path,
            Map<String, String> parameters,
            @Nullable Object body,
            int maxBytes,
            IntFunction<byte[]> allocator)
            throws IOException {
        Request request = request("POST", path, parameters, body);
        RequestOptions.Builder options = RequestOptions.DEFAULT.toBuilder();
        options.setHttpAsyncResponseConsumerFactory(() -> new BoundedResponseConsumer(maxBytes));
        request.setOptions(options);
        try {
            return Optional.of(read(performOnAnyNode(request), maxBytes + 1, allocator))
                    .filter(reply -> reply.length() <= maxBytes);
        } catch (ContentTooLongException e) {
            return Optional.empty();
        }
    }

    private Request request(String method, String path, Map<String, String> parameters, @Nullable Object body)
            throws IOException {
        Request request = new Request(method, path);
        request.addParameters(parameters);
        if (body != null) {
            byte[] json = Json.MAPPER.writeValueAsBytes(body);
            request.setEntity(entity(json, json.length, ContentType.APPLICATION_JSON, () -> false));
        }
        return request;
    }

    private Response performOnAnyNode(Request request) throws IOException {
        for (Iterator<RestClient> order = nodes.nextOrder().iterator(); ; ) {
            try {
                Response response = perform(order.next(), request, Long.MAX_VALUE);
                if (isUp(response) || !order.hasNext()) {
                    return response;
                }
            } catch (IOException e) {
                if (e instanceof ContentTooLongException
                        || Thread.currentThread().isInterrupted()
                        || !order.hasNext()) {
                    throw e;
                }
            }
        }
    }

    private static boolean isUp(Response response) {
        return !NODE_IS_DOWN.contains(response.getStatusLine().getStatusCode());
    }

    private static RawSearchReply read(Response response, int maxBytes, IntFunction<byte[]> allocator)
            throws IOException {
        int status = response.getStatusLine().getStatusCode();
        HttpEntity entity = Objects.requireNonNullElse(response.getEntity(), NO_BODY);
        int length = (int) entity.getContentLength();
        if (length < 0) {
            byte[] all = entity.getContent().readNBytes(maxBytes);
            return new RawSearchReply(status, all, all.length);
        }
        byte[] bytes = allocator.apply(length);
        return new RawSearchReply(status, bytes, entity.getContent().readNBytes(bytes, 0, length));
    }

    @Override
    public void close() {
        nodes.close();
    }
}
