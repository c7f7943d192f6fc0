package io.millrace.protocol.kafka.group;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.group.ExpireMembers;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.MemberView;
import io.millrace.engine.view.NodeView;
import io.millrace.engine.view.Watch;
import io.millrace.node.Caller;
import io.millrace.node.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps time for the members of the groups that this node coordinates. It learns of them from the engine, so one that it
 * has not seen before gets a full session, whether or not it is ever heard from. It loads none of Kafka's classes.
 */
public final class Sessions {
    private static final long SWEEP_MILLIS = 500;

    /** While no group has members. A watch then ends the wait, but is lost if the node replaces its state. */
    private static final long IDLE_SWEEP_MILLIS = 10_000;

    /** Of a longer time between two sweeps the rest does not count, as the silence was this node's own. */
    private static final long MAX_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(2 * SWEEP_MILLIS);

    private record Key(String group, String memberId) {}

    private static final class Session {
        private volatile long heardNanos = System.nanoTime();
        private long startNanos = heardNanos - 1;
        private long turn;
        private long sweep;

        /** Brings it up to date, and returns whether it has run out. */
        boolean isOver(MemberView member, long nowNanos) {
            long heard = heardNanos;
            if (member.isWaiting()) {
                startNanos = nowNanos;
            } else if (heard - startNanos > 0) {
                startNanos = heard;
            } else if (member.turn() != turn) {
                startNanos = nowNanos;
            }
            turn = member.turn();
            return nowNanos - startNanos >= TimeUnit.MILLISECONDS.toNanos(member.sessionMillis());
        }
    }

    private final Node node;
    private final String virtualHost;
    private final ScheduledExecutorService thread;
    private final ConcurrentMap<Key, Session> sessions = new ConcurrentHashMap<>();

    // These, and all of a session but the time at which it was heard, belong to queries.
    private long sweeps;
    private long sweptNanos = System.nanoTime();
    private @Nullable Watch watch;

    public Sessions(Node node, String virtualHost, ScheduledExecutorService thread) {
        this.node = node;
        this.virtualHost = virtualHost;
        this.thread = thread;
    }

    /** It sweeps until the node or the thread stops. */
    public void start() {
        CompletableFuture<Boolean> due = new CompletableFuture<>();
        List<ExpireMembers> expiries = new ArrayList<>();
        var unused = node.query(virtualHost, host -> sweep(host, expiries, due))
                .whenCompleteAsync(
                        (busy, failure) -> {
                            submit(expiries);
                            startAgain(due, failure != null || busy ? SWEEP_MILLIS : IDLE_SWEEP_MILLIS);
                        },
                        thread);
    }

    /** From any thread, for one who has proved to be a member: its session starts again. */
    public void heard(String group, String memberId) {
        sessionOf(group, memberId).heardNanos = System.nanoTime();
    }

    /** Within a query: the request that the next sweep would make for this group, if any. */
    Optional<ExpireMembers> overdue(HostView host, String name) {
        GroupView group = host.groups().find(name);
        long now = System.nanoTime();
        return group == null || now - sweptNanos > MAX_GAP_NANOS ? Optional.empty() : overdue(host, group, now);
    }

    private Optional<ExpireMembers> overdue(HostView host, GroupView group, long nowNanos) {
        NodeView coordinator = host.coordinator(group.name());
        if (coordinator == null || coordinator.node() != node.id() || node.whyNotReady() != null) {
            return Optional.empty();
        }
        List<ExpireMembers.Silent> silent = new ArrayList<>();
        for (MemberView member : group.membership().sessions()) {
            Session session = sessionOf(group.name(), member.ref().id());
            session.sweep = sweeps;
            if (session.isOver(member, nowNanos)) {
                silent.add(new ExpireMembers.Silent(member.ref().id(), member.turn()));
            }
        }
        return silent.isEmpty() ? Optional.empty() : Optional.of(new ExpireMembers(group.name(), silent));
    }

    /** Returns whether any group has members. */
    private boolean sweep(HostView host, List<ExpireMembers> expiries, CompletableFuture<Boolean> due) {
        long now = System.nanoTime();
        long stalledNanos = now - sweptNanos - MAX_GAP_NANOS;
        if (stalledNanos > 0) {
            sessions.values()
                    .forEach(session -> session.startNanos += Math.min(stalledNanos, now - session.startNanos));
        }
        sweptNanos = now;
        sweeps++;
        host.groups().occupied().forEach(group -> overdue(host, group, now).ifPresent(expiries::add));
        sessions.values().removeIf(session -> session.sweep != sweeps);
        if (watch != null) {
            watch.cancel();
        }
        if (!host.groups().occupied().isEmpty()) {
            return true;
        }
        watch = new Watch(() -> due.complete(true));
        host.groups().watchOccupied(watch);
        return false;
    }

    private void startAgain(CompletableFuture<Boolean> due, long latestMillis) {
        ScheduledFuture<?> timer = thread.schedule(() -> due.complete(true), latestMillis, TimeUnit.MILLISECONDS);
        var unused = due.thenRunAsync(
                () -> {
                    timer.cancel(false);
                    start();
                },
                thread);
    }

    /** The next sweep sees what came of them, so nothing waits for the answers. */
    private void submit(List<ExpireMembers> expiries) {
        if (!expiries.isEmpty()) {
            Caller caller = new Caller(node, new Connect(virtualHost, ""), thread, () -> {});
            for (ExpireMembers expiry : expiries) {
                var unused = caller.call(expiry);
            }
            caller.close();
        }
    }

    private Session sessionOf(String group, String memberId) {
        return sessions.computeIfAbsent(new Key(group, memberId), absent -> new Session());
    }
}
