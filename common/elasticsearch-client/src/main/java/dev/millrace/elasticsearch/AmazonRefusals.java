package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Amazon OpenSearch Service answers 403 to a request that it throttles, to a bad signature and to a missing permission
 * alike, and in a format of its own. This gives each the status and the error that the cluster itself would.
 */
final class AmazonRefusals {
    static final String TYPE = "aws_refusal";

    private static final Pattern THROTTLED = Pattern.compile("(?i)\\bthrottled\\b");
    /** The next request is signed anew, and perhaps with renewed credentials. */
    private static final Pattern EXPIRED = Pattern.compile("^Signature expired|security token .* is expired");

    private static final Pattern LOGIN = Pattern.compile("^User: anonymous |security token|[Ss]ignature|^Credential ");

    private AmazonRefusals() {}

    /** Translates a 403 whose body is no error of the cluster's. {@code text} is that body. */
    static SearchReply translate(SearchReply reply, String text) {
        JsonNode message = reply.body().path(reply.body().has("Message") ? "Message" : "message");
        // Later lines repeat the signed request, with its session token.
        String reason = message.asText().lines().findFirst().orElse("").replaceFirst("\\.$", "");
        if (THROTTLED.matcher(message.asText(text)).find() && !reason.startsWith("User: ")) {
            return refusal(429, "Request throttled");
        } else if (reason.isEmpty()) {
            return reply;
        } else if (EXPIRED.matcher(reason).find()) {
            return refusal(408, reason);
        }
        return refusal(LOGIN.matcher(reason).find() ? 401 : 403, reason);
    }

    private static SearchReply refusal(int status, String reason) {
        return new SearchReply(
                status, Json.MAPPER.valueToTree(Map.of("error", Map.of("type", TYPE, "reason", reason))));
    }
}
