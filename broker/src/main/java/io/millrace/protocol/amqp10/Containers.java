package io.millrace.protocol.amqp10;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The container ids of this node's clients that want to be the only ones with theirs, as JMS's do with their client ids. */
final class Containers {
    private record Key(String virtualHost, String id) {}

    private final Set<Key> taken = ConcurrentHashMap.newKeySet();

    /** Returns what gives the id up again, or null if another connection has it. */
    @Nullable
    Runnable claim(String virtualHost, String id) {
        Key key = new Key(virtualHost, id);
        return taken.add(key) ? () -> taken.remove(key) : null;
    }
}
