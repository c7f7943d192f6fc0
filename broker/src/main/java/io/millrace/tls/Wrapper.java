package io.millrace.tls;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.ReferenceCountUtil;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Makes a socket with TLS behave as a plain one does, for the handlers that are added once its handshake is done. */
final class Wrapper extends ChannelDuplexHandler {
    private final SslHandler tls;
    private final Consumer<@Nullable Throwable> onHandshake;
    private boolean shaking = true;
    private boolean inputEnded;
    private boolean closed;

    private Wrapper(SslHandler tls, Consumer<@Nullable Throwable> onHandshake) {
        this.tls = tls;
        this.onHandshake = onHandshake;
    }

    /** @param onHandshake called once, on the socket's loop, with null for success */
    static void wrap(
            Channel socket,
            SSLEngine engine,
            Executor workers,
            Duration timeout,
            Consumer<@Nullable Throwable> onHandshake) {
        SslHandler tls = new SslHandler(engine, workers);
        tls.setHandshakeTimeoutMillis(timeout.toMillis());
        socket.pipeline().addLast(tls, new Wrapper(tls, onHandshake));
    }

    static void endOutput(Channel socket) {
        SslHandler tls = socket.pipeline().get(SslHandler.class);
        if (tls != null) {
            var unused = tls.closeOutbound();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        if (closed) {
            ReferenceCountUtil.release(bytes); // One read may have brought several records.
        } else {
            context.fireChannelRead(bytes);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake) {
            endHandshake(context, handshake.cause());
        } else if (event instanceof SslCloseCompletionEvent goodbye) {
            if (goodbye.isSuccess()) {
                endInput(context);
            }
        } else if (event instanceof ChannelInputShutdownEvent) {
            endInput(context);
        } else {
            context.fireUserEventTriggered(event);
        }
    }

    /** A broken record is the connection's failure, like a reset, and not a fault of ours. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Throwable cause =
                failure instanceof DecoderException && failure.getCause() != null ? failure.getCause() : failure;
        if (shaking) {
            endHandshake(context, cause);
        } else if (!closed) {
            context.fireExceptionCaught(cause);
        }
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext context) {
        endHandshake(context, new ClosedChannelException());
        context.fireChannelUnregistered();
    }

    /** Says goodbye if the socket has room, but does not wait for that: a client that has stopped reading must go. */
    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        if (!closed && !shaking && context.channel().isActive()) {
            closed = true;
            var unused = tls.closeOutbound();
        }
        closed = true;
        var unused = requireNonNull(context.pipeline().context(tls)).close(promise);
    }

    private void endHandshake(ChannelHandlerContext context, @Nullable Throwable failure) {
        if (!shaking) {
            return;
        }
        shaking = false;
        boolean isOpen = failure == null && context.channel().isActive();
        closed = !isOpen;
        onHandshake.accept(failure == null && !isOpen ? new ClosedChannelException() : failure);
        if (isOpen) {
            context.fireChannelActive();
        } else {
            // Later, so that the alert that says why is sent first.
            context.executor().execute(() -> {
                var unused = context.channel().close();
            });
        }
    }

    private void endInput(ChannelHandlerContext context) {
        if (shaking) {
            endHandshake(context, new ClosedChannelException());
        } else if (!inputEnded && !closed) {
            inputEnded = true;
            if (Boolean.TRUE.equals(context.channel().config().getOption(ChannelOption.ALLOW_HALF_CLOSURE))) {
                context.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
            } else {
                var unused = context.channel().close();
            }
        }
    }
}
