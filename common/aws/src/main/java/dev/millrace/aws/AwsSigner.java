package dev.millrace.aws;

import java.io.InputStream;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignRequest;

/** Signs with credentials that the AWS SDK finds on first use, and renews before they expire. It is thread-safe. */
public final class AwsSigner {
    private static final Duration TOKEN_LIFE = Duration.ofMinutes(15);

    private final String region;
    private final String remedy;
    private final Supplier<AwsCredentialsProvider> providers;
    private @Nullable AwsCredentialsProvider provider;

    AwsSigner(String region, String remedy, Supplier<AwsCredentialsProvider> providers) {
        this.region = region;
        this.remedy = remedy;
        this.providers = providers;
    }

    /** Returns the headers that sign a request to Amazon OpenSearch Service, {@code Host} among them. */
    public Map<String, List<String>> searchHeaders(String method, URI uri, Supplier<InputStream> body)
            throws AwsCredentialsException {
        SignRequest<AwsCredentials> request = requestTo("es")
                .request(SdkHttpRequest.builder()
                        .method(SdkHttpMethod.fromValue(method))
                        .uri(uri)
                        .build())
                .payload(body::get)
                .build();
        return AwsV4HttpSigner.create().sign(request).request().headers();
    }

    /** Returns a password for RDS, which is a signed URL without its scheme. */
    public String databaseToken(String host, int port, String user, Clock clock) throws AwsCredentialsException {
        SignRequest<AwsCredentials> request = requestTo("rds-db")
                .request(SdkHttpRequest.builder()
                        .method(SdkHttpMethod.GET)
                        .protocol("https")
                        .host(host)
                        .port(port)
                        .encodedPath("/")
                        .putRawQueryParameter("DBUser", user)
                        .putRawQueryParameter("Action", "connect")
                        .build())
                .putProperty(AwsV4FamilyHttpSigner.AUTH_LOCATION, AwsV4FamilyHttpSigner.AuthLocation.QUERY_STRING)
                .putProperty(AwsV4FamilyHttpSigner.EXPIRATION_DURATION, TOKEN_LIFE)
                .putProperty(HttpSigner.SIGNING_CLOCK, clock)
                .build();
        SdkHttpRequest signed = AwsV4HttpSigner.create().sign(request).request();
        return host + ':' + port + "/?" + signed.encodedQueryParameters().orElseThrow();
    }

    private SignRequest.Builder<AwsCredentials> requestTo(String service) throws AwsCredentialsException {
        try {
            return SignRequest.builder(provider().resolveCredentials())
                    .putProperty(AwsV4FamilyHttpSigner.SERVICE_SIGNING_NAME, service)
                    .putProperty(AwsV4HttpSigner.REGION_NAME, region);
        } catch (SdkException e) {
            throw new AwsCredentialsException(remedy, e);
        }
    }

    private synchronized AwsCredentialsProvider provider() {
        if (provider == null) {
            provider = providers.get();
        }
        return provider;
    }
}
