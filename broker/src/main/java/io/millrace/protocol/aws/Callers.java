package io.millrace.protocol.aws;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Principal;
import io.millrace.message.Value;
import io.millrace.node.Caller;
import io.millrace.node.Peers;
import io.millrace.tls.Secured;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One socket's links to the engine. A stream of HTTP/2 takes over that of an earlier one, so that it need not connect anew. */
final class Callers {

    private static final class Holder implements Runnable {
        final @Nullable Principal user;
        volatile Runnable wake;

        Holder(@Nullable Principal user, Runnable wake) {
            this.user = user;
            this.wake = wake;
        }

        @Override
        public void run() {
            wake.run();
        }
    }

    private final AwsServer server;
    private final ClientDetails details;
    private final Channel socket;
    private final IdentityHashMap<Caller, Holder> holders = new IdentityHashMap<>(2);
    private final ArrayDeque<Caller> spare = new ArrayDeque<>(1);

    private @Nullable Principal lastUser;

    Callers(AwsServer server, Channel socket) {
        this.server = server;
        this.details = Peers.details("AWS", socket.remoteAddress(), socket.localAddress())
                .withFact("ssl", Value.of(Secured.isOn(socket)));
        this.socket = socket;
        socket.closeFuture().addListener(closed -> {
            while (!spare.isEmpty()) {
                close(spare.remove());
            }
        });
    }

    ClientDetails details() {
        return details;
    }

    /** The likely sender of the next request. */
    @Nullable
    Principal lastUser() {
        return lastUser;
    }

    /** Without a user, the caller serves only to reserve memory. */
    Caller open(@Nullable Principal user, Runnable wake) {
        if (user != null) {
            lastUser = user;
        }
        for (Caller caller = spare.poll(); caller != null; caller = spare.poll()) {
            Holder holder = holders.get(caller);
            if (holder != null
                    && Objects.equals(holder.user, user)
                    && caller.link().lostBecause() == null) {
                holder.wake = wake;
                // A wake-up may have come while it had no holder.
                wake.run();
                return caller;
            }
            close(caller);
        }
        Holder holder = new Holder(user, wake);
        Connect login =
                user == null ? Connect.NOBODY : new Connect(server.settings().virtualHost(), user, details);
        Caller caller = new Caller(server.node(), login, socket.eventLoop(), holder);
        holders.put(caller, holder);
        return caller;
    }

    /** Only for one that awaits nothing. */
    void giveBack(Caller caller) {
        Holder holder = holders.get(caller);
        if (holder != null && socket.isActive()) {
            holder.wake = () -> {};
            spare.push(caller);
        } else {
            close(caller);
        }
    }

    void close(Caller caller) {
        holders.remove(caller);
        caller.close();
    }
}
