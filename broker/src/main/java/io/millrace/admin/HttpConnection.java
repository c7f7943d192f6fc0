package io.millrace.admin;

import io.millrace.tls.Secured;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpChunkedInput;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.stream.ChunkedStream;
import java.io.ByteArrayInputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one client's requests, one at a time. Its socket is not read while it is owed an answer. */
final class HttpConnection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);

    /** A body goes to the socket in parts of this size, so that no event loop copies a whole one. */
    private static final int PART_BYTES = 64 << 10;

    private record Exchange(Supplier<CompletableFuture<Response>> answer, HttpMethod method, boolean keepAlive) {}

    private final Routes routes;
    private final HttpLimits limits;
    private final AnswerRoom room;
    /** The first is being answered. */
    private final Deque<Exchange> owed = new ArrayDeque<>();

    private boolean takesRequests = true;
    private boolean inputEnded;
    private @Nullable Future<?> deadline;

    HttpConnection(Routes routes, HttpLimits limits, AnswerRoom room) {
        this.routes = routes;
        this.limits = limits;
        this.room = room;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        startDeadline(context);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (!takesRequests) {
            return;
        }
        Exchange exchange = exchangeFor(message);
        takesRequests = exchange.keepAlive();
        owed.add(exchange);
        if (owed.size() == 1) {
            proceed(context);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            if (owed.isEmpty()) {
                var unused = context.close();
            }
        } else if (event == RequestGatherer.Event.CONTINUE_EXPECTED && takesRequests && owed.isEmpty()) {
            var unused = context.writeAndFlush(
                    new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        cancelDeadline();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("The HTTP connection from {} failed", context.channel().remoteAddress(), cause);
        var unused = context.close();
    }

    private Exchange exchangeFor(Object message) {
        if (message instanceof Request request) {
            return new Exchange(
                    () -> routes.answer(request),
                    request.head().method(),
                    HttpUtil.isKeepAlive(request.head()) && owed.size() + 1 < limits.maxPipelined());
        }
        // Nothing that follows a malformed request can be told from it.
        return new Exchange(() -> CompletableFuture.completedFuture((Response) message), HttpMethod.GET, false);
    }

    private void proceed(ChannelHandlerContext context) {
        Exchange next = owed.peek();
        context.channel().config().setAutoRead(next == null);
        if (next != null) {
            cancelDeadline(); // The time that a handler takes is not the client's.
            var unused =
                    next.answer().get().thenAcceptAsync(response -> send(context, next, response), context.executor());
        } else if (inputEnded) {
            var unused = context.close();
        } else if (!takesRequests) {
            // Closing a socket with unread input resets it, and the client might lose its answer.
            Secured.endOutput(context.channel());
        }
    }

    private void send(ChannelHandlerContext context, Exchange exchange, Response answer) {
        boolean hasRoom = room.hold(answer.body().length);
        // The answer to any other method tells of something that has been done.
        Response response = hasRoom || !exchange.method().equals(HttpMethod.GET)
                ? answer
                : AnswerRoom.exhausted().response();
        byte[] body = exchange.method().equals(HttpMethod.HEAD) ? new byte[0] : response.body();
        room.hold(body.length);
        startDeadline(context);
        var unusedHead = context.write(response.head(exchange.keepAlive()));
        context.writeAndFlush(new HttpChunkedInput(new ChunkedStream(new ByteArrayInputStream(body), PART_BYTES)))
                .addListener(written -> {
                    room.hold(0);
                    if (written.isSuccess()) {
                        owed.remove();
                        proceed(context);
                    } else {
                        cancelDeadline();
                        var unused = context.close();
                    }
                });
    }

    private void startDeadline(ChannelHandlerContext context) {
        deadline = context.executor()
                .schedule(
                        () -> {
                            var unused = context.close();
                        },
                        limits.patience().toMillis(),
                        TimeUnit.MILLISECONDS);
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }
}
