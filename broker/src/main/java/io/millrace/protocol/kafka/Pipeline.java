package io.millrace.protocol.kafka;

import io.millrace.node.Admission;
import io.millrace.node.Link;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.api.KafkaErrors;
import io.millrace.protocol.kafka.api.Peer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.ProduceResponse;
import org.apache.kafka.common.requests.RequestHeader;

/**
 * One connection's requests that are under way, whose responses leave in their order. Produce requests overlap, so that
 * they share syncs. Any other runs alone, and so sees all that came before it.
 */
final class Pipeline {
    private static final int MAX_OVERLAP = 1_024;

    /** Room for the longest client id. The library would make an object for every two bytes of unknown tags. */
    private static final int MAX_HEADER_BYTES = 33 << 10;

    /** @param silent the client expects no response */
    private record Pending(ApiCall call, short version, boolean silent, CompletableFuture<ApiMessage> response) {}

    private final Apis apis;
    private final Peer peer;
    private final Channel socket;
    private final Runnable wake;
    private final ArrayDeque<Pending> pending = new ArrayDeque<>();

    Pipeline(Apis apis, Peer peer, Channel socket, Runnable wake) {
        this.apis = apis;
        this.peer = peer;
        this.socket = socket;
        this.wake = wake;
    }

    boolean isEmpty() {
        return pending.isEmpty();
    }

    boolean mayStart(ByteBuf request) {
        Link link = peer.caller().link();
        if (request.getShort(0) != ApiKeys.PRODUCE.id) {
            return pending.isEmpty();
        }
        boolean mayOverlap = pending.isEmpty()
                || (pending.size() < MAX_OVERLAP
                        && pending.getLast().call().header().apiKey() == ApiKeys.PRODUCE);
        return mayOverlap && !link.isCongested() && link.admission() == Admission.OPEN;
    }

    void start(ByteBuffer bytes) {
        RequestHeader header = header(bytes);
        ApiCall call = new ApiCall(peer, header);
        Apis.Handler<ApiMessage> handler = apis.handler(header.apiKey(), header.apiVersion());
        if (handler == null && header.apiKey() == ApiKeys.API_VERSIONS) {
            add(new Pending(call, (short) 0, false, CompletableFuture.completedFuture(Apis.versionsToTry())));
        } else if (handler == null) {
            throw new BadRequestException(
                    header.apiKey().name + " version " + header.apiVersion() + " is not supported");
        } else {
            AbstractRequest request = body(header, bytes);
            boolean silent = request instanceof ProduceRequest produce && produce.acks() == 0;
            add(new Pending(call, header.apiVersion(), silent, respond(handler, call, request)));
        }
    }

    /** Writes the responses that are ready and in turn, and returns whether there were any. */
    boolean sendResponses() {
        boolean any = false;
        while (!pending.isEmpty() && pending.getFirst().response().isDone()) {
            send(pending.getFirst());
            pending.removeFirst();
            any = true;
        }
        return any;
    }

    void abandon() {
        for (Pending each : pending) {
            var unused = each.response()
                    .whenComplete((response, failure) -> each.call().cleanUp());
        }
        pending.clear();
    }

    static RequestHeader header(ByteBuffer bytes) {
        int end = bytes.limit();
        RequestHeader header = parse(() -> RequestHeader.parse(bytes.limit(Math.min(end, MAX_HEADER_BYTES))));
        bytes.limit(end);
        return header;
    }

    static AbstractRequest body(RequestHeader header, ByteBuffer bytes) {
        return parse(() ->
                AbstractRequest.parseRequest(header.apiKey(), header.apiVersion(), new BoundedInput(bytes)).request);
    }

    private void add(Pending started) {
        pending.add(started);
        var unused = started.response().whenComplete((response, failure) -> wake.run());
    }

    private void send(Pending done) {
        ApiMessage response = done.response().join();
        if (!done.silent()) {
            var unused = ResponseWriter.write(socket, done.call().header().toResponseHeader(), response, done.version())
                    .addListener(written -> done.call().cleanUp());
        } else if (new ProduceResponse((ProduceResponseData) response)
                .errorCounts().keySet().stream().anyMatch(error -> error != Errors.NONE)) {
            throw new BadRequestException("a batch with acks=0 was refused, and there is no other way to say so");
        }
    }

    private static CompletableFuture<ApiMessage> respond(
            Apis.Handler<ApiMessage> handler, ApiCall call, AbstractRequest request) {
        return CompletableFuture.completedFuture(request.data())
                .thenCompose(data -> handler.handle(call, data))
                .handle((response, failure) -> failure == null ? response : errorResponse(request, failure));
    }

    static ApiMessage errorResponse(AbstractRequest request, Throwable failure) {
        AbstractResponse response =
                request.getErrorResponse(KafkaErrors.of(failure).exception());
        if (response == null) {
            throw new BadRequestException("a request that has no response was refused: " + failure.getMessage());
        }
        return response.data();
    }

    private static <T> T parse(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (BadRequestException e) {
            throw e;
        } catch (RuntimeException e) {
            String cause = e instanceof BufferUnderflowException ? "it ends too early" : e.getMessage();
            throw new BadRequestException("cannot decode a request: " + cause);
        }
    }
}
