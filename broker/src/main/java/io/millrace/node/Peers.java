package io.millrace.node;

import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** Names clients for people. */
public final class Peers {
    private Peers() {}

    /** A socket that has already closed has no address. */
    public static String describe(String protocol, @Nullable SocketAddress address) {
        return address instanceof InetSocketAddress ip ? protocol + " " + NetUtil.toSocketAddressString(ip) : protocol;
    }
}
