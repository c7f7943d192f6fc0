package io.millrace.journal.peer;

import io.millrace.net.Transport;
import io.millrace.tls.ClientName;
import io.millrace.tls.ClientPolicy;
import io.millrace.tls.Credentials;
import io.millrace.tls.PemFiles;
import io.millrace.tls.PlainPort;
import io.millrace.tls.TlsCall;
import io.millrace.tls.TlsPort;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The mesh's threads and sockets. It uses epoll where there is one. */
final class Sockets implements Dialler.Network {
    private static final int CONNECT_TIMEOUT_MILLIS = 1000;
    private static final int MIN_READ_BYTES = 16 << 10;
    private static final Duration TLS_HANDSHAKE_TIMEOUT = Duration.ofSeconds(5);
    private static final String PORT = "cluster";

    private final @Nullable Credentials credentials;
    private final EventLoopGroup group;
    private final EventLoop loop;

    // A dialler has one lookup under way at most, and a slow one must not hold up those of the others.
    private final ExecutorService resolver =
            Executors.newCachedThreadPool(new DefaultThreadFactory("millrace-resolver", true));

    Sockets(@Nullable PemFiles tls) {
        this.credentials = tls == null ? null : Credentials.following(tls);
        this.group = Transport.newLoops(1, "millrace-peers");
        this.loop = group.next();
    }

    /** Queues a task, and says whether it will run: it will not once the loop has ended. */
    static boolean offer(Executor loop, Runnable task) {
        try {
            loop.execute(task);
            return true;
        } catch (RejectedExecutionException e) {
            return false;
        }
    }

    ScheduledExecutorService loop() {
        return loop;
    }

    void listen(InetSocketAddress address, Consumer<Channel> acceptor) {
        Consumer<Channel> port = credentials == null
                ? new PlainPort(PORT, acceptor)
                : new TlsPort(
                        PORT,
                        credentials,
                        new ClientPolicy(
                                ClientPolicy.Certificates.REQUIRED, ClientName.COMMON_NAME, TLS_HANDSHAKE_TIMEOUT),
                        List.of(),
                        acceptor);
        ChannelFuture binding = new ServerBootstrap()
                .group(loop)
                .channelFactory((ChannelFactory<ServerChannel>) Transport::newListener)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel socket) {
                        port.accept(tune(socket));
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!binding.isSuccess()) {
            throw new IllegalStateException(
                    "cannot listen for the cluster's other nodes on " + NetUtil.toSocketAddressString(address) + ": "
                            + Transport.explain(binding.cause()) + "; this node's entry in --cluster sets the port",
                    binding.cause());
        }
    }

    @Override
    public CompletableFuture<InetAddress> resolve(String host) {
        CompletableFuture<InetAddress> found = new CompletableFuture<>();
        resolver.execute(() -> {
            try {
                InetAddress address = InetAddress.getByName(host);
                offer(loop, () -> found.complete(address));
            } catch (UnknownHostException e) {
                offer(loop, () -> found.completeExceptionally(e));
            }
        });
        return found;
    }

    @Override
    public CompletableFuture<Channel> connect(InetSocketAddress address) {
        CompletableFuture<Channel> connected = new CompletableFuture<>();
        ChannelFuture connecting = new Bootstrap()
                .group(loop)
                .channelFactory((ChannelFactory<Channel>) () -> tune(Transport.newSocket()))
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                .disableResolver()
                .handler(new ChannelInboundHandlerAdapter())
                .connect(address);
        connecting.addListener(result -> {
            if (result.isSuccess()) {
                connected.complete(connecting.channel());
            } else {
                connected.completeExceptionally(result.cause());
            }
        });
        Credentials own = credentials;
        // The address still has the name that was looked up, which is the one that the certificate must bear.
        return own == null
                ? connected
                : connected.thenCompose(socket ->
                        TlsCall.secure(socket, own, address.getHostString(), address.getPort(), TLS_HANDSHAKE_TIMEOUT));
    }

    /** Runs a last task on the loop while the sockets are still open, then closes them and ends the threads. */
    void closeAfter(Runnable lastTask) {
        offer(loop, () -> {
            Callbacks.run(lastTask);
            resolver.shutdownNow();
            if (credentials != null) {
                credentials.close();
            }
            var unused = group.shutdownGracefully(0, 1, TimeUnit.SECONDS);
        });
        if (!loop.inEventLoop()) {
            group.terminationFuture().awaitUninterruptibly();
        }
    }

    private static Channel tune(Channel socket) {
        socket.config().setOption(ChannelOption.TCP_NODELAY, true);
        socket.config()
                .setWriteBufferWaterMark(new WriteBufferWaterMark(FrameWriter.SLICE_BYTES, 2 * FrameWriter.SLICE_BYTES))
                // A read that fills its buffer is followed by another, so the buffer never shrinks to a small frame.
                .setRecvByteBufAllocator(
                        new AdaptiveRecvByteBufAllocator(MIN_READ_BYTES, MIN_READ_BYTES, FrameWriter.SLICE_BYTES));
        return socket;
    }
}
