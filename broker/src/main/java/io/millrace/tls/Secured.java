package io.millrace.tls;

import io.netty.channel.Channel;
import io.netty.channel.socket.DuplexChannel;
import io.netty.util.AttributeKey;
import org.jspecify.annotations.Nullable;

/**
 * What a socket's TLS handshake settled. A front end gets a socket only after that, and may ask these of a plain one too.
 *
 * @param clientName from a certificate that a trusted authority signed, so a front end may log its bearer in
 */
public record Secured(@Nullable String clientName) {
    static final AttributeKey<Secured> KEY = AttributeKey.valueOf(Secured.class, "secured");

    /** Null for a plain socket. It also takes one of the streams of a socket, such as HTTP/2's. */
    private static @Nullable Secured of(Channel socket) {
        if (socket.hasAttr(KEY)) {
            return socket.attr(KEY).get();
        }
        return socket.parent() == null ? null : of(socket.parent());
    }

    public static boolean isOn(Channel socket) {
        return of(socket) != null;
    }

    public static @Nullable String clientName(Channel socket) {
        Secured secured = of(socket);
        return secured == null ? null : secured.clientName();
    }

    /** Tells the other end that nothing follows, and goes on reading. */
    public static void endOutput(Channel socket) {
        if (isOn(socket)) {
            Wrapper.endOutput(socket);
        }
        var unused = ((DuplexChannel) socket).shutdownOutput();
    }
}
