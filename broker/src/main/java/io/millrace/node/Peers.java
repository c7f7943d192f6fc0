package io.millrace.node;

import io.millrace.engine.command.access.ClientDetails;
import io.millrace.message.Fields;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** Names clients for people. */
public final class Peers {
    private Peers() {}

    /** A socket that has already closed has no addresses. */
    public static ClientDetails details(
            String protocol, @Nullable SocketAddress remote, @Nullable SocketAddress local) {
        return new ClientDetails(
                protocol, host(remote), port(remote), host(local), port(local), "", Fields.EMPTY, Fields.EMPTY);
    }

    private static String host(@Nullable SocketAddress address) {
        return address instanceof InetSocketAddress ip ? NetUtil.toAddressString(ip.getAddress()) : "";
    }

    private static int port(@Nullable SocketAddress address) {
        return address instanceof InetSocketAddress ip ? ip.getPort() : 0;
    }
}
