package dev.millrace.elasticsearch;

import dev.millrace.aws.AwsSigner;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpRequest;
import org.apache.http.HttpRequestInterceptor;
import org.apache.http.protocol.HttpContext;

/** Signs each request for Amazon OpenSearch Service. It runs last, since the HTTP library may spell a path anew. */
record SigningInterceptor(AwsSigner signer, String origin) implements HttpRequestInterceptor {
    @Override
    public void process(HttpRequest request, HttpContext context) throws IOException {
        byte[] body = request instanceof HttpEntityEnclosingRequest sent && sent.getEntity() != null
                ? sent.getEntity().getContent().readAllBytes()
                : new byte[0];
        URI uri = URI.create(origin + request.getRequestLine().getUri());
        signer.searchHeaders(request.getRequestLine().getMethod(), uri, () -> new ByteArrayInputStream(body))
                .forEach((name, values) -> request.setHeader(name, String.join(",", values)));
    }
}
