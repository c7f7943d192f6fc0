package io.millrace.admin;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A whole request. */
record Request(HttpRequest head, byte[] body) {
    /** One of the query's, or null. */
    @Nullable
    String parameter(String name) {
        try {
            List<String> values =
                    new QueryStringDecoder(head.uri()).parameters().get(name);
            return values == null ? null : values.get(0);
        } catch (IllegalArgumentException e) {
            throw new HttpRefusal(HttpResponseStatus.BAD_REQUEST, "the query is not well-formed");
        }
    }

    OptionalLong number(String name, long min, long max) {
        String text = parameter(name);
        if (text == null) {
            return OptionalLong.empty();
        }
        if (!text.matches("\\d{1,18}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
            throw new HttpRefusal(
                    HttpResponseStatus.BAD_REQUEST, name + " must be a whole number from " + min + " to " + max);
        }
        return OptionalLong.of(Long.parseLong(text));
    }
}
