package io.millrace.server;

import static java.util.Objects.requireNonNull;

import io.millrace.net.Transport;
import io.millrace.tls.ClientPolicy;
import io.millrace.tls.Credentials;
import io.millrace.tls.PlainPort;
import io.millrace.tls.TlsPort;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The event loops and the listening sockets, with TLS or without. It uses epoll where there is one. */
final class Network implements AutoCloseable {
    static final String HTTP = "HTTP";
    static final String AWS = "AWS";

    /** What ALPN offers, the best first. */
    private static final Map<String, List<String>> APPLICATION_PROTOCOLS =
            Map.of(HTTP, List.of("http/1.1"), AWS, List.of("h2", "http/1.1"));

    private final EventLoopGroup loops;
    private final List<Channel> listeners = new ArrayList<>();
    private final @Nullable TlsOptions tls;
    private final @Nullable Credentials credentials;

    Network(@Nullable TlsOptions tls, @Nullable Credentials credentials) {
        this.tls = tls;
        this.credentials = credentials;
        // The other cores are for the engine, checkpoints and the collector.
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        this.loops = Transport.newLoops(threads, "millrace-io");
    }

    /** Opens the ports on each address. The front end gets a socket with TLS only once its handshake is done. */
    Listening listen(String protocol, List<InetAddress> addresses, Ports ports, Consumer<Channel> frontEnd) {
        return new Listening(
                ports.plain() == null
                        ? List.of()
                        : bind(protocol, addresses, ports.plain(), new PlainPort(protocol, frontEnd)),
                ports.secure() == null
                        ? List.of()
                        : bind(protocol + " with TLS", addresses, ports.secure(), secured(protocol, frontEnd)));
    }

    private Consumer<Channel> secured(String protocol, Consumer<Channel> frontEnd) {
        TlsOptions options = requireNonNull(tls);
        ClientPolicy policy = protocol.equals(HTTP) ? options.http() : options.clients();
        return new TlsPort(
                protocol,
                requireNonNull(credentials),
                policy,
                APPLICATION_PROTOCOLS.getOrDefault(protocol, List.of()),
                frontEnd);
    }

    private List<InetSocketAddress> bind(
            String protocol, List<InetAddress> addresses, int port, Consumer<Channel> acceptor) {
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(loops)
                .channelFactory((ChannelFactory<ServerChannel>) Transport::newListener)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, new WriteBufferWaterMark(4 << 10, 8 << 10))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel socket) {
                        acceptor.accept(socket);
                    }
                });
        List<InetSocketAddress> bound = new ArrayList<>();
        for (InetAddress address : addresses) {
            InetSocketAddress wanted = new InetSocketAddress(
                    address, bound.isEmpty() ? port : bound.get(0).getPort());
            ChannelFuture binding = bootstrap.bind(wanted).awaitUninterruptibly();
            if (!binding.isSuccess()) {
                throw new IllegalStateException(
                        "cannot listen for " + protocol + " on " + NetUtil.toSocketAddressString(wanted) + ": "
                                + Transport.explain(binding.cause())
                                + "; --port-offset moves the ports, and --bind sets the address",
                        binding.cause());
            }
            listeners.add(binding.channel());
            bound.add(new InetSocketAddress(
                    address, ((InetSocketAddress) binding.channel().localAddress()).getPort()));
        }
        return bound;
    }

    /** The event loop that this thread runs, if it runs one. */
    @Nullable
    ScheduledExecutorService currentLoop() {
        for (EventExecutor loop : loops) {
            if (loop.inEventLoop()) {
                return loop;
            }
        }
        return null;
    }

    EventLoop anyLoop() {
        return loops.next();
    }

    void stopListening() {
        listeners.forEach(listener -> listener.close().awaitUninterruptibly());
        listeners.clear();
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        if (credentials != null) {
            credentials.close();
        }
    }
}
