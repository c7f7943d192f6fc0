package io.millrace.net;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.DefaultChannelId;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.util.List;

/** Epoll on Linux, and NIO elsewhere. A socket works only on a loop of its own kind. */
public final class Transport {
    private Transport() {}

    /** Does now what the first socket would otherwise wait for. */
    public static void load() {
        var unused = List.of(
                Epoll.isAvailable(), NetUtil.LOCALHOST4, ByteBufAllocator.DEFAULT, DefaultChannelId.newInstance());
    }

    public static EventLoopGroup newLoops(int threads, String name) {
        return new MultiThreadIoEventLoopGroup(
                threads,
                new DefaultThreadFactory(name, true),
                Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    }

    public static ServerChannel newListener() {
        return Epoll.isAvailable() ? new EpollServerSocketChannel() : new NioServerSocketChannel();
    }

    public static Channel newSocket() {
        return Epoll.isAvailable() ? new EpollSocketChannel() : new NioSocketChannel();
    }

    /** A failure in the system's words, such as "Connection refused", without the address or epoll's call and code. */
    public static String explain(Throwable failure) {
        if (failure instanceof NoRouteToHostException) {
            return "No route to host"; // Epoll gives it no message.
        }
        // Netty wraps a failure to connect in another that adds the address.
        Throwable plain = failure instanceof SocketException && failure.getCause() instanceof SocketException cause
                ? cause
                : failure;
        return String.valueOf(plain.getMessage()).replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
    }
}
