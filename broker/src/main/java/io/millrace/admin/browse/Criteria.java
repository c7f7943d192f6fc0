package io.millrace.admin.browse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.node.browse.Cause;
import io.millrace.node.browse.Filter;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A {@link Filter} as the API takes it. Each part may be left out. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Criteria(
        @JsonSetter(nulls = Nulls.AS_EMPTY) String state,
        @JsonSetter(nulls = Nulls.AS_EMPTY) String text,
        @JsonSetter(nulls = Nulls.AS_EMPTY) Map<String, String> headers,
        @JsonSetter(nulls = Nulls.AS_EMPTY) String id,
        @JsonSetter(nulls = Nulls.AS_EMPTY) String reason,
        @JsonSetter(nulls = Nulls.AS_EMPTY) String source,
        @JsonSetter(nulls = Nulls.AS_EMPTY) String error) {
    public static final Criteria ALL = new Criteria("", "", Map.of(), "", "", "", "");

    private static final int MAX_TEXT_LENGTH = 256;
    private static final int MAX_HEADERS = 32;

    static Criteria of(QueueCall call) {
        String state = call.text("state");
        Map<String, String> headers = new LinkedHashMap<>();
        for (String header :
                new QueryStringDecoder(call.request().head().uri()).parameters().getOrDefault("header", List.of())) {
            int equals = header.indexOf('=');
            if (equals < 0) {
                throw QueueCall.bad("a header is given as NAME=VALUE");
            }
            headers.put(header.substring(0, equals), header.substring(equals + 1));
        }
        return new Criteria(
                state,
                call.text("text"),
                headers,
                call.text("id"),
                call.text("reason"),
                call.text("source"),
                call.text("error"));
    }

    Filter toFilter() {
        if (text.length() > MAX_TEXT_LENGTH || headers.size() > MAX_HEADERS) {
            throw QueueCall.bad(
                    "a filter has " + MAX_TEXT_LENGTH + " characters of text and " + MAX_HEADERS + " headers at most");
        }
        Set<MessageState> states = EnumSet.allOf(MessageState.class);
        states.removeIf(each -> !state.isEmpty() && !each.name().equalsIgnoreCase(state));
        if (states.isEmpty()) {
            throw QueueCall.bad("a state is ready, in_flight, delayed or kept");
        }
        return new Filter(states, text, headers, id, new Cause(reason, source, error));
    }
}
