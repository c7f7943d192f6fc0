package io.millrace.protocol.aws;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.node.access.Passwords;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request's signature, in AWS's version 4, from its Authorization header or its query. Any region and service may be in its scope.
 *
 * @param scope the day, the region, the service and a fixed word
 * @param lifeSeconds how long a signed URL is good for; empty for a signature in the header
 */
record Signature(
        String keyId, String scope, List<String> signedHeaders, String value, String time, String lifeSeconds) {
    private static final String ALGORITHM = "AWS4-HMAC-SHA256";
    private static final String IN_QUERY = "X-Amz-Signature";

    /** What HTTP/2 has for Host. Some SDKs sign it under this name. */
    private static final String AUTHORITY = ":authority";

    private static final Duration MAX_SKEW = Duration.ofMinutes(15);
    private static final Duration MAX_LIFE = Duration.ofDays(7);
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int MAX_PARAMETERS = 10_000;

    /** Null unless the request names a key. */
    static @Nullable Signature of(HttpRequest head) {
        String header = head.headers().get(HttpHeaderNames.AUTHORIZATION, "");
        Map<String, String> parts = new HashMap<>();
        if (header.startsWith(ALGORITHM + " ")) {
            for (String part : header.substring(ALGORITHM.length()).split(",", -1)) {
                String[] pair = part.strip().split("=", 2);
                parts.put(pair[0], pair.length == 2 ? pair[1] : "");
            }
            parts.put("Date", head.headers().get("x-amz-date", ""));
            parts.remove("Expires");
        } else if (head.uri().contains(ALGORITHM)) {
            query(head).forEach((name, values) -> parts.put(name.replaceFirst("^X-Amz-", ""), values.get(0)));
        }
        String[] credential = parts.getOrDefault("Credential", "").split("/", 2);
        return credential.length < 2
                ? null
                : new Signature(
                        credential[0],
                        credential[1],
                        List.of(parts.getOrDefault("SignedHeaders", "").split(";", -1)),
                        parts.getOrDefault("Signature", ""),
                        parts.getOrDefault("Date", ""),
                        parts.getOrDefault("Expires", ""));
    }

    /** Throws what is wrong with it. */
    void check(HttpRequest head, byte[] body, String secret, Instant now) {
        checkHead(head, now);
        byte[] key = ("AWS4" + secret).getBytes(UTF_8);
        for (String part : scope.split("/", 4)) {
            key = Passwords.hmac(256, key, part);
        }
        String signed = String.join(
                "\n", ALGORITHM, time, scope, digest(canonical(head, body).getBytes(ISO_8859_1)));
        byte[] expected =
                HexFormat.of().formatHex(Passwords.hmac(256, key, signed)).getBytes(UTF_8);
        if (!MessageDigest.isEqual(expected, value.getBytes(UTF_8))) {
            throw new AwsException(
                    403,
                    "SignatureDoesNotMatch",
                    "The signature does not match the request. Check the secret access key.");
        }
    }

    /** Throws what is wrong with it whatever the body is. */
    void checkHead(HttpRequest head, Instant now) {
        if (!(signedHeaders.contains("host") || signedHeaders.contains(AUTHORITY))
                || (head.headers().contains("x-amz-target") && !signedHeaders.contains("x-amz-target"))) {
            throw incomplete("The headers Host and X-Amz-Target must be signed.");
        }
        checkTime(now);
    }

    private void checkTime(Instant now) {
        Instant signedAt;
        try {
            signedAt = TIME.parse(time, Instant::from);
        } catch (DateTimeParseException e) {
            throw incomplete("X-Amz-Date must be like 20300131T120000Z.");
        }
        if (!scope.startsWith(time.substring(0, 8) + "/") || !scope.endsWith("/aws4_request")) {
            throw incomplete(
                    "The credential's scope must be DAY/REGION/SERVICE/aws4_request, with the day of X-Amz-Date.");
        }
        if (!lifeSeconds.matches("\\d{0,6}")
                || (!lifeSeconds.isEmpty() && Long.parseLong(lifeSeconds) > MAX_LIFE.toSeconds())) {
            throw incomplete("X-Amz-Expires must be at most " + MAX_LIFE.toSeconds() + " seconds.");
        }
        Duration life = lifeSeconds.isEmpty() ? MAX_SKEW : Duration.ofSeconds(Long.parseLong(lifeSeconds));
        if (signedAt.isAfter(now.plus(MAX_SKEW)) || signedAt.plus(life).isBefore(now)) {
            throw new AwsException(
                    400,
                    "RequestExpired",
                    "The request was signed at " + time + ", and it is now " + TIME.format(now) + ".");
        }
    }

    private String canonical(HttpRequest head, byte[] body) {
        String path = new QueryStringDecoder(head.uri()).rawPath();
        String query = query(head).entrySet().stream()
                .filter(entry -> !entry.getKey().equals(IN_QUERY))
                .flatMap(entry ->
                        entry.getValue().stream().map(each -> Map.entry(escape(entry.getKey()), escape(each))))
                .sorted(Map.Entry.<String, String>comparingByKey().thenComparing(Map.Entry.comparingByValue()))
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining("&"));
        String headers = signedHeaders.stream()
                .distinct()
                .map(name -> name + ":"
                        + head.headers().getAll(name.equals(AUTHORITY) ? "host" : name).stream()
                                .map(each -> each.strip().replaceAll("\\s+", " "))
                                .collect(Collectors.joining(","))
                        + "\n")
                .collect(Collectors.joining());
        return String.join(
                "\n",
                head.method().name(),
                path.isEmpty() ? "/" : escape(path).replace("%2F", "/"),
                query,
                headers,
                String.join(";", signedHeaders),
                digest(body));
    }

    /** All of it must be signed, so none is passed over. */
    private static Map<String, List<String>> query(HttpRequest head) {
        try {
            if (head.uri().indexOf('#') >= 0
                    || head.uri().chars().filter(each -> each == '&').count() >= MAX_PARAMETERS) {
                throw incomplete("A signed URL has no fragment, and at most " + MAX_PARAMETERS + " parameters.");
            }
            return new QueryStringDecoder(head.uri(), UTF_8, true, MAX_PARAMETERS, true).parameters();
        } catch (IllegalArgumentException e) {
            throw incomplete("The query is not well-formed.");
        }
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }

    private static String digest(byte[] bytes) {
        return HexFormat.of().formatHex(Passwords.digest("SHA-256").digest(bytes));
    }

    private static AwsException incomplete(String message) {
        return new AwsException(400, "IncompleteSignature", message);
    }
}
