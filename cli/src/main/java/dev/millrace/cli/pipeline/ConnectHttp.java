package dev.millrace.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.core.Json;
import dev.millrace.core.KeystoreFile;
import dev.millrace.core.SettingException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** Sends JSON requests to one Connect worker. It follows no redirect, which could carry the password elsewhere. */
final class ConnectHttp {
    private final URL url;
    private final String authorization;
    private final HttpClient client;

    /** A body that is not JSON, such as a proxy's error page, is a missing node. */
    record Response(int status, JsonNode body) {}

    /** {@code login} is {@code user:password}. It and the two files' names may be empty. */
    ConnectHttp(String address, String login, String truststore, String keystore, String storePassword) {
        url = parse(address);
        authorization = Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .connectTimeout(Duration.ofSeconds(5))
                .sslContext(tls(truststore, keystore, storePassword))
                .build();
    }

    URL url() {
        return url;
    }

    /** {@code body} is anything that Jackson writes. */
    Response send(String method, String path, @Nullable Object body) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri(path))
                .timeout(Duration.ofMinutes(1))
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(body == null ? "" : Json.MAPPER.writeValueAsString(body)));
        if (!authorization.isEmpty()) {
            request.header("Authorization", "Basic " + authorization);
        }
        try {
            HttpResponse<byte[]> reply = client.send(request.build(), BodyHandlers.ofByteArray());
            return new Response(reply.statusCode(), Json.treeOrMissing(reply.body(), reply.body().length));
        } catch (InterruptedException e) {
            throw Waiting.interrupted(e);
        } catch (ConnectException e) {
            // The JDK's exception has no message.
            boolean unknown = ExceptionUtils.getRootCause(e) instanceof UnresolvedAddressException;
            throw new IOException(unknown ? "unknown host" : "no connection", e);
        }
    }

    private static SSLContext tls(String truststore, String keystore, String storePassword) {
        KeystoreFile trusted = store("--connect-truststore", truststore, storePassword);
        KeystoreFile keys = store("--connect-keystore", keystore, storePassword);
        try {
            return KeystoreFile.tlsContext(keys.keyManagers(keys.password()), trusted.trustManagers());
        } catch (SettingException e) {
            throw new CommandException(e.reason(), e);
        }
    }

    private static KeystoreFile store(String option, String file, String password) {
        if (!file.isEmpty() && !Files.isReadable(Path.of(file))) {
            throw new CommandException("Cannot read " + file + ". Correct " + option + ".");
        }
        return new KeystoreFile(option, file, ConnectOptions.STORE_PASSWORD, new Password(password));
    }

    private URI uri(String path) throws IOException {
        URI uri = URI.create(url + path);
        if (uri.getHost() != null) {
            return uri;
        }
        // The JDK's client refuses a host name with an underscore, which containers often have.
        String host = InetAddress.getByName(url.getHost()).getHostAddress();
        return URI.create(new URL(url.getProtocol(), host, url.getPort(), url.getPath()) + path);
    }

    /** No message quotes the address, since people put passwords in it. */
    private static URL parse(String address) {
        if (address.contains("@")) {
            throw new CommandException("--connect must not hold credentials. Give --connect-user, with the password in "
                    + ConnectOptions.PASSWORD + ".");
        }
        try {
            URL url = new URI(address.replaceFirst("/+$", "")).toURL();
            if (!address.matches("(?i)https?://[^?#]+") || url.getHost().isEmpty() || url.getPort() > 0xffff) {
                throw new MalformedURLException();
            }
            return url;
        } catch (URISyntaxException | MalformedURLException e) {
            throw new CommandException("Write --connect as http://host:port or https://host:port.");
        }
    }
}
