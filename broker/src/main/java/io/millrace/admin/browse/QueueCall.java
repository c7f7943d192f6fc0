package io.millrace.admin.browse;

import static java.util.Objects.requireNonNull;

import io.millrace.admin.Broker;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Json;
import io.millrace.admin.Request;
import io.millrace.admin.Response;
import io.millrace.engine.command.access.Right;
import io.millrace.engine.command.queue.Ref;
import io.millrace.node.Caller;
import io.millrace.node.browse.Browser;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** One request about a queue or stream. */
record QueueCall(Broker broker, Executor worker, Request request, Map<String, String> path) {
    static HttpRefusal bad(String reason) {
        return new HttpRefusal(HttpResponseStatus.BAD_REQUEST, reason);
    }

    static Ref ref(String text) {
        Ref ref = Ref.parse(text);
        if (ref == null) {
            throw bad("a message is named by its lane and offset, as in 0:17");
        }
        return ref;
    }

    String host() {
        return segment("vhost");
    }

    String queue() {
        return segment("name");
    }

    String segment(String name) {
        return requireNonNull(path.get(name));
    }

    /** Empty if it is not in the query. */
    String text(String name) {
        return Objects.requireNonNullElse(request.parameter(name), "");
    }

    int number(String name, int min, int max, int usual) {
        return (int) request.number(name, min, max).orElse(usual);
    }

    <T extends Record> T body(Class<T> type, String example) {
        return Json.readParts(request.body(), type).orElseThrow(() -> bad("the body must be JSON such as " + example));
    }

    void requireRead() {
        request.rights(host()).require(Right.READ, "queue", queue());
    }

    <T> CompletableFuture<T> ask(Function<Caller, CompletableFuture<T>> work) {
        requireRead();
        return askHost(host(), work);
    }

    /** With its user's rights, and after all that was confirmed before it. The work may end on any thread. */
    <T> CompletableFuture<T> askHost(String virtualHost, Function<Caller, CompletableFuture<T>> work) {
        // A visit begins with a command, so its replica is not behind.
        return broker.ask(
                request,
                virtualHost,
                caller -> work.apply(caller).whenCompleteAsync((result, failure) -> {}, broker.thread()));
    }

    <T> CompletableFuture<Response> answer(Function<Caller, CompletableFuture<T>> work, Function<T, Record> wording) {
        return ask(work).thenApplyAsync(result -> Response.ok(wording.apply(result)), worker);
    }

    Browser browser(Caller caller) {
        return new Browser(caller.link(), queue());
    }
}
