package io.millrace.engine;

import io.millrace.codec.Mixer;
import io.millrace.engine.core.Stored;
import io.millrace.store.Store;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every node that has ever sent a command. */
final class Origins {
    private final Store store;
    private final Map<Integer, Origin> byNode = new TreeMap<>();

    Origins(Store store) {
        this.store = store;
        store.load(Stored.ORIGIN, saved -> {
            Origin origin = new Origin(store, saved);
            byNode.put(origin.node(), origin);
        });
    }

    Collection<Origin> all() {
        return byNode.values();
    }

    @Nullable
    Origin find(int node) {
        return byNode.get(node);
    }

    Origin findOrAdd(int node) {
        return byNode.computeIfAbsent(node, absent -> new Origin(store, node));
    }

    /** Each node draws a lot for the name, so a node that comes or goes moves only its own share of the names. */
    @Nullable
    Origin coordinator(String name) {
        return all().stream()
                .filter(origin -> !origin.endpoints().isEmpty())
                .max(Comparator.comparingLong(
                        origin -> Mixer.mix(31L * name.hashCode() + ((long) origin.node() << 40))))
                .orElse(null);
    }
}
