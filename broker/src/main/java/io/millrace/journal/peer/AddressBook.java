package io.millrace.journal.peer;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Where the nodes listen. What a node says of itself counts only while nobody has said otherwise. Thread-safe. */
final class AddressBook {
    private final Map<Integer, PeerAddress> given;
    private final Map<Integer, PeerAddress> learned = new ConcurrentHashMap<>();

    AddressBook(Map<Integer, PeerAddress> fromSettings) {
        this.given = new ConcurrentHashMap<>(fromSettings);
    }

    void introduce(int node, PeerAddress address) {
        given.put(node, address);
    }

    void learn(int node, PeerAddress address) {
        learned.put(node, address);
    }

    SortedMap<Integer, PeerAddress> all() {
        SortedMap<Integer, PeerAddress> all = new TreeMap<>(learned);
        all.putAll(given);
        return Collections.unmodifiableSortedMap(all);
    }
}
