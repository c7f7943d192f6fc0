package io.millrace.federation;

import io.millrace.engine.view.Directory;
import io.millrace.net.Transport;
import io.millrace.protocol.amqp091.AmqpClient;
import io.millrace.protocol.amqp091.AmqpServer;
import io.millrace.protocol.amqp091.ClientLogin;
import io.millrace.tls.PemFiles;
import io.millrace.tls.TlsCall;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.ServerChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Connects the ends of links. All of its futures complete on its loop. */
final class Dialler implements AutoCloseable {
    private static final Duration TLS_TIMEOUT = Duration.ofSeconds(10);

    private final EventLoop loop;
    private final AmqpServer local;
    private final Supplier<Directory> directory;

    /** For what blocks: names, PEM files and the arithmetic of TLS. */
    private final ExecutorService helpers =
            Executors.newCachedThreadPool(new DefaultThreadFactory("millrace-links", true));

    Dialler(EventLoop loop, AmqpServer local, Supplier<Directory> directory) {
        this.loop = loop;
        this.local = local;
        this.directory = directory;
    }

    /**
     * Gives a client that has yet to be opened.
     *
     * @param owner whose rights it has, if the URI means this broker
     */
    CompletableFuture<AmqpClient> dial(BrokerUri uri, String owner, String name, AmqpClient.Listener listener) {
        if (uri.isLocal() && directory.get().user(owner) == null) {
            return CompletableFuture.failedFuture(
                    new IllegalStateException("the user '" + owner + "', who set the link up, is gone"));
        }
        ClientLogin login = new ClientLogin(
                uri.virtualHost(), uri.user(), uri.isLocal() ? null : uri.password(), uri.heartbeatSeconds(), name);
        return (uri.isLocal() ? connectLocally(owner) : connect(uri))
                .whenCompleteAsync((socket, failure) -> {}, loop)
                .thenApply(socket -> new AmqpClient(socket, login, local.maxMessageBytes(), listener));
    }

    /** Whether it means a virtual host of this broker that is not there. */
    boolean isGone(BrokerUri uri) {
        return uri.isLocal() && directory.get().host(uri.virtualHost()) == null;
    }

    @Override
    public void close() {
        helpers.shutdownNow();
    }

    private CompletableFuture<Channel> connect(BrokerUri uri) {
        CompletableFuture<Channel> connected = CompletableFuture.supplyAsync(() -> resolve(uri), helpers)
                .thenCompose(address -> done(caller().option(ChannelOption.CONNECT_TIMEOUT_MILLIS, uri.connectMillis())
                        .connect(address)));
        PemFiles tls = uri.tls();
        return tls == null
                ? connected
                : connected.thenCompose(socket -> CompletableFuture.supplyAsync(
                                () -> tls.load().createSSLEngine(uri.host(), uri.port()), helpers)
                        .thenComposeAsync(engine -> TlsCall.secure(socket, engine, helpers, TLS_TIMEOUT), loop)
                        .whenComplete((secured, failure) -> {
                            if (failure != null) {
                                var unused = socket.close();
                            }
                        }));
    }

    /**
     * Makes a pair of sockets, so that this broker is an end like any other, with the same checks and flow control, even if its
     * AMQP port is closed. The listener lasts for one call, and takes it only from the other half of the pair.
     */
    private CompletableFuture<Channel> connectLocally(String owner) {
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        return done(caller().bind(anyPort)).thenCompose(caller -> {
            SocketAddress expected = caller.localAddress();
            ChannelFuture listening = new ServerBootstrap()
                    .group(loop)
                    .channelFactory((ChannelFactory<ServerChannel>) Transport::newListener)
                    .childOption(ChannelOption.TCP_NODELAY, true)
                    .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                    .childHandler(new ChannelInitializer<>() {
                        @Override
                        protected void initChannel(Channel socket) {
                            boolean isOurs = expected.equals(socket.remoteAddress()) && caller.isOpen();
                            var unused = (isOurs ? socket.parent() : socket).close();
                            if (isOurs) {
                                local.acceptAs(socket, owner);
                            }
                        }
                    })
                    .bind(anyPort);
            var unused = caller.closeFuture().addListener(closed -> {
                var unusedClosing = listening.channel().close();
            });
            return done(listening)
                    .thenCompose(listener -> done(caller.connect(listener.localAddress())))
                    .whenComplete((connected, failure) -> {
                        if (failure != null) {
                            var unusedClosing = caller.close();
                        }
                    });
        });
    }

    private Bootstrap caller() {
        return new Bootstrap()
                .group(loop)
                .channelFactory((ChannelFactory<Channel>) Transport::newSocket)
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.SO_KEEPALIVE, true)
                .handler(new ChannelInboundHandlerAdapter());
    }

    private static InetSocketAddress resolve(BrokerUri uri) {
        try {
            return new InetSocketAddress(InetAddress.getByName(uri.host()), uri.port());
        } catch (UnknownHostException e) {
            throw new UncheckedIOException("its name does not resolve", e);
        }
    }

    private static CompletableFuture<Channel> done(ChannelFuture operation) {
        CompletableFuture<Channel> result = new CompletableFuture<>();
        var unused = operation.addListener(over -> {
            if (over.isSuccess()) {
                result.complete(operation.channel());
            } else {
                result.completeExceptionally(over.cause());
            }
        });
        return result;
    }
}
