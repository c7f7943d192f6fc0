package io.millrace.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** An answer. Errors and health checks are written on an event loop, so they do without {@link Json}. */
public record Response(HttpResponseStatus status, Map<String, String> headers, byte[] body) {
    /** On every answer. It also tells our answers from those of a proxy or of another program on the port. */
    public static final String VERSION_HEADER = "millrace-api";

    public static final String VERSION = "1";

    public static Response json(HttpResponseStatus status, String json) {
        return new Response(status, Map.of("content-type", "application/json"), json.getBytes(UTF_8));
    }

    public static Response ok(String json) {
        return json(HttpResponseStatus.OK, json);
    }

    public static Response ok(Record answer) {
        return ok(Json.write(answer));
    }

    public static Response noContent() {
        return new Response(HttpResponseStatus.NO_CONTENT, Map.of(), new byte[0]);
    }

    /** It has the shape of RabbitMQ's errors. */
    public static Response error(HttpResponseStatus status, String reason) {
        String name = status.reasonPhrase().toLowerCase(Locale.ROOT).replace(' ', '_');
        return json(status, "{\"error\":" + quote(name) + ",\"reason\":" + quote(reason) + "}");
    }

    public static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    public Response withHeader(String name, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(name, value);
        return new Response(status, more, body);
    }

    HttpResponse head(boolean keepAlive) {
        HttpResponse message = new DefaultHttpResponse(HttpVersion.HTTP_1_1, status);
        message.headers()
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length)
                .set(HttpHeaderNames.CONNECTION, keepAlive ? HttpHeaderValues.KEEP_ALIVE : HttpHeaderValues.CLOSE)
                .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .set("x-content-type-options", "nosniff")
                .set(VERSION_HEADER, VERSION);
        headers.forEach(message.headers()::set);
        return message;
    }
}
