package io.millrace.protocol.aws;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Principal;
import io.millrace.node.Admission;
import io.millrace.node.Caller;
import io.millrace.node.LinkLostException;
import io.millrace.node.Node;
import io.millrace.protocol.shared.LinkedSocket;
import io.millrace.tls.Secured;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.NetUtil;
import io.netty.util.ReferenceCountUtil;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers one client's requests, one at a time. Under HTTP/2 its socket is a stream, which has just one. */
final class AwsConnection extends LinkedSocket {

    static final Duration MAX_IDLE = Duration.ofMinutes(10);
    private static final int CHECKS_PER_TIMEOUT = 4;
    private static final int USUAL_RESPONSE_BYTES = 4 << 10;

    /** A larger body is read only once the node has set memory aside for it. */
    private static final int MAX_UNRESERVED_BYTES = 32 << 10;

    private enum State {
        READING,
        SERVING,
        WRITING,
        /** It has had its last response. Closing a socket with unread input resets it, and the client might lose that. */
        DRAINING
    }

    private final AwsServer server;
    private final Callers callers;
    private final RequestReader in = new RequestReader();
    private final long checkMillis;
    private final ScheduledFuture<?> checks;

    /** Only a client that has needed the engine is known to it. */
    private @Nullable Caller caller;

    /** The sender of the last request. Before the first, the caller serves only to reserve memory. */
    private @Nullable Principal user;

    private @Nullable CompletableFuture<Admission> admission;
    /** Of the large request that is being read. */
    private @Nullable CompletableFuture<Optional<AwsException>> screening;

    private State state = State.READING;
    private long reservedBytes;
    private int checksInState;
    private int checksOfPartialRequest;
    private boolean awaitsMemory;
    private boolean abandonable;

    AwsConnection(AwsServer server, Channel socket, Callers callers) {
        super(socket);
        this.server = server;
        this.callers = callers;
        this.user = callers.lastUser();
        this.checkMillis = Math.max(1, server.settings().requestTimeout().toMillis() / CHECKS_PER_TIMEOUT);
        this.checks = socket.eventLoop()
                .scheduleWithFixedDelay(this::checkProgress, checkMillis, checkMillis, TimeUnit.MILLISECONDS);
    }

    static void install(AwsServer server, Channel socket) {
        Callers callers = new Callers(server, socket);
        AwsConnection connection = new AwsConnection(server, socket, callers);
        List<ChannelHandler> http1 = List.of(new HttpResponseEncoder(), connection.in.decoder(), connection);
        socket.pipeline().addLast(new Preface(() -> {
            http1.forEach(socket.pipeline()::remove);
            Http2Socket.install(server, socket, callers);
        }));
        http1.forEach(socket.pipeline()::addLast);
    }

    Node node() {
        return server.node();
    }

    <T> CompletableFuture<T> compute(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, server.workers())
                .whenCompleteAsync((result, failure) -> {}, socket.eventLoop());
    }

    ClientDetails details() {
        return callers.details();
    }

    /** Acts for the user whom the check finds. The result completes on the connection's thread. */
    CompletableFuture<Principal> logIn(Supplier<CompletableFuture<Principal>> check) {
        CompletableFuture<Principal> found =
                CompletableFuture.completedFuture(check).thenCompose(Supplier::get);
        return (found.isDone() ? found : found.whenCompleteAsync((next, failure) -> {}, socket.eventLoop()))
                .thenApply(this::actFor);
    }

    /** The sender of the request that is being served. */
    Principal user() {
        return requireNonNull(user);
    }

    Caller caller() {
        if (caller == null) {
            caller = callers.open(user, this::wake);
            if (!socket.isActive()) {
                callers.close(caller);
            }
        }
        return caller;
    }

    /** Completes when the client may publish, and fails if that may take long. */
    CompletableFuture<Admission> admission() {
        CompletableFuture<Admission> open = admission != null ? admission : new CompletableFuture<>();
        admission = open;
        checkAdmission();
        return open;
    }

    void abandonIfClientLeaves() {
        abandonable = true;
    }

    ByteBuf buffer() {
        return socket.alloc().ioBuffer(USUAL_RESPONSE_BYTES);
    }

    boolean isSecure() {
        return Secured.isOn(socket);
    }

    String localAddress() {
        return NetUtil.toSocketAddressString((InetSocketAddress) socket.localAddress());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object piece) {
        try {
            in.add((HttpObject) piece);
            if (piece instanceof HttpRequest head
                    && HttpUtil.is100ContinueExpected(head)
                    && state == State.READING
                    && !in.hasArrivals()) {
                var unused = socket.writeAndFlush(
                        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
            }
        } finally {
            ReferenceCountUtil.release(piece);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        work();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        checks.cancel(false);
        if (caller != null && state != State.SERVING && reservedBytes == 0) {
            callers.giveBack(caller);
            caller = null;
        } else if (caller != null) {
            callers.close(caller);
        }
    }

    @Override
    protected void takeTurn() {
        takeAnswers();
        while (state == State.READING && in.hasArrivals()) {
            start(requireNonNull(in.poll()));
        }
        reserveMemory();
        if (caller != null) {
            caller.link().flush();
        }
        if (!inputEnded()) {
            readWhile(state == State.DRAINING || !(in.hasArrivals() || awaitsMemory));
        } else if (state == State.SERVING ? abandonable : state != State.WRITING) {
            var unused = socket.close();
        }
    }

    /** A proxy may bring the requests of several users on one connection. */
    private Principal actFor(Principal next) {
        boolean isAnother = !next.equals(user);
        user = next;
        if (isAnother && caller != null) {
            callers.close(caller);
            caller = null;
            if (reservedBytes > 0 && !caller().link().reserve(reservedBytes, true)) {
                reservedBytes = 0;
            }
        }
        return next;
    }

    private void takeAnswers() {
        Caller current = caller;
        if (current == null) {
            return;
        }
        boolean isLost = current.link().lostBecause() != null;
        current.takeAnswers();
        if (isLost || current.connected().isCompletedExceptionally()) {
            // What it awaited fails. Its next request connects anew.
            callers.close(current);
            failAdmission(new LinkLostException());
            caller = null;
            reservedBytes = 0;
        }
        checkAdmission();
    }

    private void checkAdmission() {
        CompletableFuture<Admission> waiting = admission;
        if (waiting == null) {
            return;
        }
        switch (caller().link().admission()) {
            case OPEN -> {
                admission = null;
                waiting.complete(Admission.OPEN);
            }
            case LOW_ON_DISK -> failAdmission(AwsException.unavailable("the disk is nearly full"));
            case LOW_ON_MEMORY -> failAdmission(AwsException.unavailable("the node is low on memory"));
            case BUSY -> {}
        }
    }

    private void failAdmission(RuntimeException why) {
        CompletableFuture<Admission> waiting = admission;
        admission = null;
        if (waiting != null) {
            waiting.completeExceptionally(why);
        }
    }

    /** A reservation lasts until the response. The body of a request that comes meanwhile waits. */
    private void reserveMemory() {
        boolean isLarge = in.expectedBytes() > MAX_UNRESERVED_BYTES;
        if (isLarge && state == State.READING && reservedBytes == 0 && passesScreening()) {
            reservedBytes = caller().link().reserve(in.expectedBytes(), false) ? in.expectedBytes() : 0;
        }
        awaitsMemory = isLarge && (state != State.READING || reservedBytes == 0);
    }

    /** So that a stranger cannot hold the memory that publishers wait for. */
    private boolean passesScreening() {
        if (screening == null) {
            screening = server.dispatcher().screen(this, in.head());
            var unused = screening.thenRun(this::wake);
        }
        if (!screening.isDone()) {
            return false;
        }
        Optional<AwsException> refusal = screening.join();
        if (refusal.isPresent()) {
            in.refuse(refusal.get());
            wake();
        }
        return refusal.isEmpty();
    }

    private void start(RequestReader.Arrival arrival) {
        enter(State.SERVING);
        screening = null;
        checksOfPartialRequest = 0;
        abandonable = false;
        HttpRequest head = arrival.head();
        if (arrival.error() != null) {
            send(server.dispatcher().refuse(this, head, null, arrival.error()), null);
        } else {
            var unused = server.dispatcher()
                    .answer(this, requireNonNull(head), arrival.body())
                    .whenComplete((response, failure) -> {
                        if (failure == null) {
                            send(response, head);
                        } else {
                            socket.pipeline().fireExceptionCaught(failure);
                        }
                    });
        }
    }

    /** @param head null if nothing that follows can be told from the request */
    private void send(FullHttpResponse response, @Nullable HttpRequest head) {
        // The refusal of a HEAD has a body, which its client would take for the next response.
        boolean keepAlive =
                head != null && HttpUtil.isKeepAlive(head) && !head.method().equals(HttpMethod.HEAD);
        HttpUtil.setKeepAlive(
                response.headers(), head == null ? HttpVersion.HTTP_1_1 : head.protocolVersion(), keepAlive);
        enter(State.WRITING);
        Runnable release = () -> {};
        if (caller != null) {
            caller.link().release(reservedBytes);
            reservedBytes = 0;
            if (response.content().readableBytes() > MAX_UNRESERVED_BYTES) {
                release = caller.link().holdForSending(response.content().readableBytes());
            }
        }
        Runnable whenSent = release;
        socket.writeAndFlush(response).addListener(written -> {
            whenSent.run();
            onSent(written.isSuccess(), keepAlive);
        });
    }

    private void onSent(boolean whole, boolean keepAlive) {
        if (!whole) {
            var unused = socket.close();
        } else if (keepAlive) {
            enter(State.READING);
        } else {
            enter(State.DRAINING);
            in.end();
            if (socket instanceof DuplexChannel) {
                Secured.endOutput(socket);
            }
        }
        work();
    }

    private void enter(State next) {
        state = next;
        checksInState = 0;
    }

    private void checkProgress() {
        checksInState++;
        if (state == State.READING && in.isPartial()) {
            if (++checksOfPartialRequest > CHECKS_PER_TIMEOUT) {
                in.refuse(
                        awaitsMemory
                                ? AwsException.unavailable("the node is low on memory")
                                : new AwsException(408, "RequestTimeout", "The request did not arrive whole in time."));
                work();
            }
        } else if (state == State.READING
                ? checksInState * checkMillis > MAX_IDLE.toMillis()
                : state != State.SERVING && checksInState > CHECKS_PER_TIMEOUT) {
            var unused = socket.close();
        }
    }
}
