package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Checks Signature Version 4 from the bytes that arrived, without the SDK that signed them. */
public final class AwsSignatures {
    public static final String REGION = "eu-west-1";
    /** The secret of every access key. */
    public static final String SECRET = "testbed-secret";

    private static final Pattern AUTHORIZATION =
            Pattern.compile("AWS4-HMAC-SHA256 Credential=\\w+/\\S+, SignedHeaders=(\\S+), Signature=(\\w+)");

    private AwsSignatures() {}

    public static boolean isValid(SearchProxy.Request request, String service) {
        Matcher claim = AUTHORIZATION.matcher(String.valueOf(request.headers().getFirst("Authorization")));
        if (!claim.matches()) {
            return false;
        }
        String query = Stream.of(
                        Objects.toString(request.target().getRawQuery(), "").split("&"))
                .map(pair -> Stream.of(pair.split("=", 2))
                        .map(part -> encode(URLDecoder.decode(part, UTF_8)))
                        .collect(Collectors.joining("=")))
                .sorted()
                .collect(Collectors.joining("&"));
        String headers = Stream.of(claim.group(1).split(";"))
                .map(name -> name + ':' + request.headers().getFirst(name) + '\n')
                .collect(Collectors.joining());
        String path = encode(request.target().getRawPath()).replace("%2F", "/");
        String canonical =
                String.join("\n", request.method(), path, query, headers, claim.group(1), hash(request.sent()));
        String time = request.headers().getFirst("X-Amz-Date");
        String scope = String.join("/", time.substring(0, 8), REGION, service, "aws4_request");
        byte[] key = ("AWS4" + SECRET).getBytes(UTF_8);
        for (String part : scope.split("/", -1)) {
            key = hmac(key, part);
        }
        String signed = String.join("\n", "AWS4-HMAC-SHA256", time, scope, hash(canonical.getBytes(UTF_8)));
        return HexFormat.of().formatHex(hmac(key, signed)).equals(claim.group(2));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }

    private static String hash(byte[] bytes) {
        return HexFormat.of()
                .formatHex(attempt(
                        "hash", () -> MessageDigest.getInstance("SHA-256").digest(bytes)));
    }

    private static byte[] hmac(byte[] key, String text) {
        return attempt("sign", () -> {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(text.getBytes(UTF_8));
        });
    }
}
