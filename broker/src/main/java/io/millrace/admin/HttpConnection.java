package io.millrace.admin;

import io.millrace.tls.Secured;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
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

    private record Exchange(Supplier<CompletableFuture<Response>> answer, boolean withBody, boolean keepAlive) {}

    private final Routes routes;
    private final HttpLimits limits;
    /** The first is being answered. */
    private final Deque<Exchange> owed = new ArrayDeque<>();

    private boolean takesRequests = true;
    private boolean inputEnded;
    private @Nullable Future<?> deadline;

    HttpConnection(Routes routes, HttpLimits limits) {
        this.routes = routes;
        this.limits = limits;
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
                    !request.head().method().equals(HttpMethod.HEAD),
                    HttpUtil.isKeepAlive(request.head()) && owed.size() + 1 < limits.maxPipelined());
        }
        // Nothing that follows a malformed request can be told from it.
        return new Exchange(() -> CompletableFuture.completedFuture((Response) message), true, false);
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

    private void send(ChannelHandlerContext context, Exchange exchange, Response response) {
        startDeadline(context);
        context.writeAndFlush(response.toMessage(exchange.withBody(), exchange.keepAlive()))
                .addListener(written -> {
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
