package io.millrace.journal.peer;

import io.netty.channel.Channel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Takes the connections that others dial, and bounds what callers cost before they have proven who they are. */
final class Acceptor implements Connection.Owner {
    static final int MAX_STRANGERS = 64;

    private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);
    private static final int MAX_REFUSALS_KEPT = 256;

    private record Refusal(InetAddress caller, Ending ending) {}

    private final String secret;
    private final Connection.Factory connections;
    private final Contacts contacts;
    private final Consumer<Introduction> onMet;
    private final Map<Connection, InetAddress> strangers = new LinkedHashMap<>();
    private final Set<Refusal> logged = new LinkedHashSet<>();

    Acceptor(String secret, Connection.Factory connections, Contacts contacts, Consumer<Introduction> onMet) {
        this.secret = secret;
        this.connections = connections;
        this.contacts = contacts;
        this.onMet = onMet;
    }

    void accept(Channel channel) {
        InetAddress caller = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        try {
            Handshake.checkTrusted(caller, secret);
        } catch (RefusedException e) {
            logOnce(new Refusal(caller, Ending.refused(e)));
            var unused = channel.close();
            return;
        }
        if (strangers.size() == MAX_STRANGERS) {
            // The oldest gives way, so that idle sockets cannot keep a real node out.
            strangers.keySet().iterator().next().close(Ending.fault("too many connections are in their handshake"));
        }
        Connection connection = connections.create(channel, Introduction.NOBODY, this);
        strangers.put(connection, caller);
        connection.start();
    }

    @Override
    public void onAuthenticated(Connection connection, Introduction peer) {
        InetAddress caller = strangers.remove(connection);
        logged.removeIf(refusal -> refusal.caller().equals(caller));
        onMet.accept(peer);
        contacts.addInbound(connection);
    }

    @Override
    public void onClosed(Connection connection, Ending ending) {
        InetAddress stranger = strangers.remove(connection);
        if (stranger == null) {
            LOG.atLevel(ending.routine() ? Level.DEBUG : Level.WARN)
                    .log(
                            "Lost the connection from node {}: {}",
                            connection.peer().node(),
                            ending.why());
            contacts.remove(connection);
        } else if (!ending.routine()) {
            logOnce(new Refusal(stranger, ending));
        }
    }

    private void logOnce(Refusal refusal) {
        if (logged.add(refusal)) {
            LOG.warn(
                    "Refused a cluster connection from {}: {}",
                    refusal.caller().getHostAddress(),
                    refusal.ending().why());
        }
        if (logged.size() > MAX_REFUSALS_KEPT) {
            logged.remove(logged.iterator().next());
        }
    }
}
