package dev.millrace.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.testbed.SearchProxy.Reply;
import dev.millrace.testbed.SearchProxy.Request;
import dev.millrace.testbed.SearchProxy.Service;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** The ways in which hosted and newer search services differ from our nodes, as their documentation gives them. */
public final class HostedServices {
    private static final Pattern PUBLIC_SETTING = Pattern.compile(
            "index\\.(hidden|mode|codec|refresh_interval|\\w+_pipeline|(blocks|sort|analysis|mapping)\\..*)");
    private static final Pattern PRIVATE_API = Pattern.compile("/_(stats|search_shards|mapping/field|cluster|nodes)");

    private HostedServices() {}

    /** Amazon OpenSearch Service checks each signature, and here throttles every third bulk. */
    public static Service amazon(Service node) {
        AtomicInteger bulks = new AtomicInteger();
        return request -> {
            if (!request.headers().containsKey("Authorization")) {
                return new Reply(403, "{\"Message\":\"User: anonymous is not authorized to perform: es:ESHttpGet\"}");
            } else if (!AwsSignatures.isValid(request, "es")) {
                String message = "The request signature we calculated does not match the signature you provided."
                        + "\n\nThe Canonical String for this request should have been\n"
                        + request.headers().entrySet();
                return new Reply(403, Json.write(Map.of("message", message)));
            } else if (request.target().getPath().equals("/_bulk") && bulks.getAndIncrement() % 3 == 0) {
                return new Reply(403, "403 Request throttled due to too many requests /_bulk");
            }
            return node.answer(request);
        };
    }

    /** Elastic Serverless lacks some APIs, shows and takes only a few settings, and refreshes every 5 s at best. */
    public static Service elasticServerless(Search node) {
        return request -> {
            if (PRIVATE_API.matcher(request.target().getPath()).find()) {
                String reason = "Request for uri [" + request.target().getPath()
                        + "] exists but is not available when running in serverless mode";
                return new Reply(
                        410,
                        Json.write(Map.of("error", Map.of("type", "api_not_available_exception", "reason", reason))));
            }
            if (request.method().equals("PUT") && !hasOnlyPublicSettings(request)) {
                String reason = "Settings are not available when running in serverless mode";
                return new Reply(
                        400,
                        Json.write(Map.of("error", Map.of("type", "illegal_argument_exception", "reason", reason))));
            }
            JsonNode reply = request.sendTo(node);
            for (JsonNode index : reply) {
                index.path("settings")
                        .properties()
                        .removeIf(setting ->
                                !PUBLIC_SETTING.matcher(setting.getKey()).matches());
            }
            return Reply.of(reply);
        };
    }

    private static boolean hasOnlyPublicSettings(Request request) {
        JsonNode body = Json.parse(request.body().isEmpty() ? "{}" : request.body());
        JsonNode settings = request.target().getPath().endsWith("/_settings") ? body : body.path("settings");
        return settings.propertyStream()
                .allMatch(setting -> PUBLIC_SETTING.matcher(setting.getKey()).matches()
                        && !setting.getValue().asText().matches("\\d+ms"));
    }

    /** Under segment replication a replica may lag without bound. This one has no documents yet. */
    public static Service laggingReplica(Search node) {
        return request -> {
            String target = request.target().toString();
            boolean isStale = target.matches(".*/_(search|count)(\\?.*)?") && !target.contains("_primary");
            return Reply.of(
                    isStale ? node.request("POST", target, "{\"query\": {\"match_none\": {}}}") : request.sendTo(node));
        };
    }

    /** Elasticsearch 9.2 leaves a vector field out unless it is asked for, and then adds embeddings of its own. */
    public static Service hidingVectors(Search node, String field) {
        return request -> {
            // Elasticsearch 8.19 knows the option in a search's body, but not yet as a parameter.
            String target = request.target().toString().replace("?_source_exclude_vectors=false", "");
            JsonNode reply = node.request(request.method(), target, request.body());
            boolean isAsked = (request.target() + request.body()).matches("(?s).*exclude_vectors(=|\":)false.*")
                    || request.target().getPath().equals("/_search/scroll");
            for (JsonNode hit : reply.has("docs") ? reply.path("docs") : reply.at("/hits/hits")) {
                if (hit.path("_source") instanceof ObjectNode source) {
                    if (isAsked) {
                        source.putObject("_inference_fields").putArray("chunks").add(0.5);
                    } else {
                        source.remove(field);
                    }
                }
            }
            return Reply.of(reply);
        };
    }
}
