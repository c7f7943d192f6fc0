package io.millrace.bench;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** A broker's address. It prints as host and port only, and no message about it quotes a password. */
sealed interface Endpoint permits AmqpEndpoint, KafkaEndpoint, SqsEndpoint {
    static Endpoint parse(String url) {
        return switch (url.substring(0, Math.max(0, url.indexOf("://"))).toLowerCase(Locale.ROOT)) {
            case "amqp", "amqps" -> AmqpEndpoint.parse(url);
            case "kafka" -> KafkaEndpoint.at(withoutLogin(url, "kafka://HOST[:PORT]"));
            case "http", "https" -> new SqsEndpoint(withoutLogin(url, "http://HOST[:PORT] or https://..."));
            default -> throw new TypeConversionException("expected amqp://HOST, kafka://HOST or, for SQS, http://HOST");
        };
    }

    private static URI withoutLogin(String url, String form) {
        try {
            var uri = new URI(url);
            if (uri.getHost() != null && uri.getPort() <= 65_535 && url.indexOf('@') < 0) {
                return uri;
            }
        } catch (URISyntaxException e) {
            // Its message quotes the URL.
        }
        throw new TypeConversionException("expected " + form + "; only an AMQP URL may hold a login");
    }
}
