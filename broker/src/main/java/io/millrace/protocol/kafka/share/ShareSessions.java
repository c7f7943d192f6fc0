package io.millrace.protocol.kafka.share;

import static java.util.Objects.requireNonNull;

import io.millrace.node.Caller;
import io.millrace.protocol.kafka.api.Peer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.errors.ShareSessionLimitReachedException;
import org.apache.kafka.common.errors.ShareSessionNotFoundException;

/** This node's share sessions. Each belongs to one connection, and only that connection's event loop uses it. */
final class ShareSessions {
    private record Key(String group, String member) {}

    private final Map<Caller, Map<Key, ShareSession>> byConnection = new ConcurrentHashMap<>();
    private final AtomicInteger count = new AtomicInteger();

    /** It replaces the member's earlier one, whose locks stay. */
    ShareSession open(Peer peer, String group, String member) {
        Map<Key, ShareSession> own = byConnection.get(peer.caller());
        if (own == null) {
            own = new HashMap<>();
            byConnection.put(peer.caller(), own);
            var unused = peer.closed()
                    .thenRun(() -> count.addAndGet(
                            -requireNonNull(byConnection.remove(peer.caller())).size()));
        }
        Key key = new Key(group, member);
        int max = peer.settings().maxShareSessions();
        if (!own.containsKey(key) && count.incrementAndGet() > max) {
            count.decrementAndGet();
            throw new ShareSessionLimitReachedException(
                    "this node has " + max + " share sessions, which is kafka.group.share.max.share.sessions");
        }
        ShareSession session = new ShareSession();
        own.put(key, session);
        return session;
    }

    /** Moves a session on to the next epoch, or ends it. */
    ShareSession resume(Peer peer, String group, String member, int epoch) {
        Map<Key, ShareSession> own = byConnection.get(peer.caller());
        Key key = new Key(group, member);
        if (own == null || !own.containsKey(key)) {
            throw new ShareSessionNotFoundException("the member has no share session on this connection");
        }
        ShareSession session = own.get(key);
        if (epoch == ShareSession.CLOSING) {
            own.remove(key);
            count.decrementAndGet();
        } else {
            session.advance(epoch);
        }
        return session;
    }
}
