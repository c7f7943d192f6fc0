package io.millrace.faults;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What all clients saw. Most rules are checked as it grows, and the rest once the queues are drained. */
final class History {
    private final Violations violations;
    private final Map<Integer, Source> sources = new ConcurrentHashMap<>();
    private final Set<Integer> isolatedNodes = new HashSet<>();

    History(Violations violations) {
        this.violations = violations;
    }

    /** Each channel is a source of its own, since no order is promised across a reconnect. */
    synchronized Source openSource(int node, Route route) {
        Source source = new Source(sources.size(), node, route, violations);
        if (isolatedNodes.contains(node)) {
            source.isolate();
        }
        sources.put(sources.size(), source);
        return source;
    }

    Sink openSink(int node, String queue) {
        return new Sink(this, violations, queue, node);
    }

    /** Returns null if there is none. */
    Source source(MessageId id) {
        return sources.get(id.source());
    }

    /** To be called after the links are cut. What is sent to this node from now on must not be confirmed. */
    synchronized void isolate(int node) {
        isolatedNodes.add(node);
        sources.values().stream().filter(source -> source.node() == node).forEach(Source::isolate);
    }

    /** To be called before the links are healed. */
    synchronized void reunite() {
        isolatedNodes.clear();
        sources.values().forEach(Source::reunite);
    }

    long confirmedCount() {
        return sources.values().stream().mapToLong(Source::confirmedCount).sum();
    }

    boolean isDrained() {
        return sources.values().stream().allMatch(Source::isDrained);
    }

    void checkDrained() {
        sources.values().forEach(Source::checkDrained);
    }
}
