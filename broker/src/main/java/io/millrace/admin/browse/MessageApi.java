package io.millrace.admin.browse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Response;
import io.millrace.engine.command.queue.Annotate;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.Ref;
import io.millrace.node.Caller;
import io.millrace.node.browse.Browser;
import io.millrace.node.browse.Cause;
import io.millrace.node.browse.Filter;
import io.millrace.node.browse.Sighting;
import io.millrace.node.browse.Tailing;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Shows the messages of a queue or stream, and takes a worker's error for one. */
public final class MessageApi {
    public static final int MAX_BODY_BYTES = 8 << 20;

    private static final int MAX_PER_PAGE = 1_000;
    private static final long MAX_PAGE_WEIGHT = 2 << 20;
    private static final int MAX_WAIT_MILLIS = 20_000;

    /**
     * What one look has found.
     *
     * @param cursor where to go on; empty at the end
     */
    public record Page(String kind, List<MessageReport> messages, String cursor, long examined, boolean timedOut) {}

    public record News(List<MessageReport> messages, String cursor, long missed) {}

    /** It names its message by a ref or by an id. */
    public record Complaint(
            @JsonSetter(nulls = Nulls.AS_EMPTY) String ref,
            @JsonSetter(nulls = Nulls.AS_EMPTY) String id,
            @JsonSetter(nulls = Nulls.AS_EMPTY) String error) {}

    private MessageApi() {}

    static void addTo(BrowseRoutes routes) {
        routes.add(HttpMethod.GET, "messages", MessageApi::page);
        routes.add(HttpMethod.GET, "messages/{ref}", MessageApi::one);
        routes.add(HttpMethod.GET, "tail", MessageApi::tail);
        routes.add(HttpMethod.PUT, "error", MessageApi::attach);
    }

    private static CompletableFuture<Response> page(QueueCall call) {
        Filter filter = Criteria.of(call).toFilter();
        Browser.Scope scope = new Browser.Scope(
                call.text("cursor").isEmpty() ? null : QueueCall.ref(call.text("cursor")),
                call.number("partition", 0, Integer.MAX_VALUE, Browser.Scope.ALL_LANES),
                call.request().number("since_millis", 0, Long.MAX_VALUE).orElse(0));
        Browser.Size size = new Browser.Size(
                call.number("limit", 1, MAX_PER_PAGE, 50),
                MAX_PAGE_WEIGHT,
                call.number("body_bytes", 0, MAX_BODY_BYTES, 1_024));
        return call.answer(
                caller -> call.browser(caller).search(filter, scope, size),
                page -> new Page(
                        page.isOfStream() ? "stream" : "queue",
                        MessageReport.of(page.messages()),
                        Objects.toString(page.next(), ""),
                        page.examined(),
                        page.timedOut()));
    }

    private static CompletableFuture<Response> one(QueueCall call) {
        Ref ref = QueueCall.ref(call.segment("ref"));
        int bodyBytes = call.number("body_bytes", 0, MAX_BODY_BYTES, 1 << 20);
        return call.answer(
                caller -> call.browser(caller).find(ref, bodyBytes),
                found -> MessageReport.of(found.orElseThrow(() -> notFound(call))));
    }

    private static CompletableFuture<Response> tail(QueueCall call) {
        String cursor = call.text("cursor");
        Duration wait = Duration.ofMillis(call.number("wait_millis", 0, MAX_WAIT_MILLIS, 10_000));
        return call.answer(
                caller -> new Tailing(caller, call.queue(), cursor).await(wait),
                news -> new News(MessageReport.of(news.messages()), news.cursor(), news.missed()));
    }

    private static CompletableFuture<Response> attach(QueueCall call) {
        Complaint complaint = call.body(Complaint.class, "{\"id\":\"order-17\",\"error\":\"no such customer\"}");
        if (complaint.ref().isEmpty() == complaint.id().isEmpty()
                || complaint.error().isEmpty()) {
            throw QueueCall.bad("it takes an error, and either a ref or an id");
        }
        Ref named = complaint.ref().isEmpty() ? null : QueueCall.ref(complaint.ref());
        return call.ask(caller -> (named != null
                                ? CompletableFuture.completedFuture(named)
                                : locate(call, caller, complaint.id()))
                        .thenComposeAsync(
                                ref -> caller.call(new Annotate(call.queue(), ref, complaint.error())),
                                call.broker().thread()))
                .thenApply(done -> Response.noContent());
    }

    /** A worker has its message, as a rule, and those in flight are few. */
    private static CompletableFuture<Ref> locate(QueueCall call, Caller caller, String id) {
        return locate(call.browser(caller), id, EnumSet.of(MessageState.IN_FLIGHT))
                .thenCompose(held -> held.isPresent()
                        ? CompletableFuture.completedFuture(held)
                        : locate(call.browser(caller), id, EnumSet.allOf(MessageState.class)))
                .thenApply(found -> found.orElseThrow(() -> notFound(call)));
    }

    private static CompletableFuture<Optional<Ref>> locate(Browser browser, String id, Set<MessageState> states) {
        return browser.search(
                        new Filter(states, "", Map.of(), id, new Cause("", "", "")),
                        Browser.Scope.WHOLE,
                        new Browser.Size(1, 1, 0))
                .thenApply(page -> page.messages().stream().map(Sighting::ref).findFirst());
    }

    private static HttpRefusal notFound(QueueCall call) {
        return new HttpRefusal(HttpResponseStatus.NOT_FOUND, "no such message was found in '" + call.queue() + "'");
    }
}
