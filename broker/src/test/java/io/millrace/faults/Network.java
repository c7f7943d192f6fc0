package io.millrace.faults;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The links between nodes: a proxy for each ordered pair. */
public final class Network implements AutoCloseable {
    private record Link(Member caller, Member target) {}

    private final Ports ports;
    private final Map<Link, LinkProxy> proxies = new ConcurrentHashMap<>();

    Network(Ports ports) {
        this.ports = ports;
    }

    /** Silences all that one node says to another: its requests, and its replies on the other's connection. */
    public void cut(Member speaker, Member listener) {
        proxy(speaker, listener).stallForward();
        proxy(listener, speaker).stallBackward();
    }

    public void cutBothWays(Member one, Member other) {
        cut(one, other);
        cut(other, one);
    }

    public void reset(Member one, Member other) {
        proxy(one, other).reset();
        proxy(other, one).reset();
    }

    public void heal() {
        proxies.values().forEach(LinkProxy::resume);
    }

    @Override
    public void close() {
        proxies.values().forEach(LinkProxy::close);
    }

    LinkProxy proxy(Member caller, Member target) {
        return proxies.computeIfAbsent(
                new Link(caller, target), link -> new LinkProxy(ports.take(), target.peerPort()));
    }
}
