package io.millrace.server;

import io.millrace.node.Authenticator;
import io.millrace.node.Node;
import io.millrace.protocol.amqp091.AmqpServer;
import io.millrace.protocol.amqp091.AmqpSettings;
import io.millrace.protocol.amqp10.Amqp10Server;
import io.millrace.protocol.amqp10.Amqp10Settings;
import io.millrace.protocol.shared.Sockets;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each socket of the AMQP port to the version of the protocol that its first eight bytes ask for. */
final class AmqpPort {
    private static final Logger LOG = LoggerFactory.getLogger(AmqpPort.class);

    private final Duration handshakeTimeout;
    private final Sockets sockets;
    private final AmqpServer amqp091;
    private final Amqp10Server amqp10;

    AmqpPort(AmqpSettings settings, Node node, Authenticator authenticator) {
        this.handshakeTimeout = settings.handshakeTimeout();
        this.sockets = new Sockets(settings.maxConnections());
        this.amqp091 = new AmqpServer(settings, node, authenticator, sockets);
        this.amqp10 = new Amqp10Server(
                new Amqp10Settings(
                        settings.product(),
                        settings.version(),
                        settings.heartbeatSeconds(),
                        settings.maxFrameBytes(),
                        settings.maxChannels(),
                        settings.maxMessageBytes(),
                        settings.maxTransactionBytes(),
                        handshakeTimeout),
                node,
                authenticator,
                sockets);
    }

    void accept(Channel socket) {
        if (sockets.add(socket)) {
            socket.pipeline().addLast(new Usher());
        }
    }

    AmqpServer amqp091() {
        return amqp091;
    }

    void closeConnections(Duration patience) {
        sockets.closeAll(patience);
    }

    /** It leaves the pipeline once it has chosen, and what it has read goes on to the protocol. */
    private final class Usher extends ByteToMessageDecoder {
        private @Nullable Future<?> deadline;

        @Override
        public void channelActive(ChannelHandlerContext context) {
            Runnable giveUp = () -> {
                LOG.warn(
                        "Closing {}: it sent no protocol header within {} ms",
                        context.channel().remoteAddress(),
                        handshakeTimeout.toMillis());
                var unused = context.close();
            };
            deadline = context.executor().schedule(giveUp, handshakeTimeout.toMillis(), TimeUnit.MILLISECONDS);
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
            if (in.isReadable(Long.BYTES)) {
                Channel socket = context.channel();
                boolean isNew = Amqp10Server.isAskedFor(in.getLong(in.readerIndex()));
                context.pipeline().addLast(isNew ? amqp10.serve(socket) : amqp091.serve(socket));
                context.fireChannelActive();
                context.pipeline().remove(this);
            }
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof ChannelInputShutdownEvent) {
                var unused = context.close();
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            LOG.debug("Lost {}: {}", context.channel().remoteAddress(), cause.toString());
            var unused = context.close();
        }

        @Override
        protected void handlerRemoved0(ChannelHandlerContext context) {
            if (deadline != null) {
                deadline.cancel(false);
            }
        }
    }
}
