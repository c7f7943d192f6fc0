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
        private volatile boolean heard = true;
        private long turn;
        private long silentNanos;
        private long sweep;
    }

    private final Node node;
    private final String virtualHost;
    private final ScheduledExecutorService thread;
    private final ConcurrentMap<Key, Session> sessions = new ConcurrentHashMap<>();

    // These, and all of a session but its flag, belong to the query that sweeps.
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
                .handleAsync(
                        (busy, failure) -> {
                            submit(expiries);
                            ScheduledFuture<?> timer = thread.schedule(
                                    () -> due.complete(true),
                                    failure != null || busy ? SWEEP_MILLIS : IDLE_SWEEP_MILLIS,
                                    TimeUnit.MILLISECONDS);
                            return due.thenRunAsync(
                                    () -> {
                                        timer.cancel(false);
                                        start();
                                    },
                                    thread);
                        },
                        thread);
    }

    /** From any thread: the member's session starts again. */
    public void heard(String group, String memberId) {
        Session session = sessions.get(new Key(group, memberId));
        if (session != null) {
            session.heard = true;
        }
    }

    /** Returns whether any group has members. */
    private boolean sweep(HostView host, List<ExpireMembers> expiries, CompletableFuture<Boolean> due) {
        long now = System.nanoTime();
        long passedNanos = Math.min(now - sweptNanos, MAX_GAP_NANOS);
        sweptNanos = now;
        sweeps++;
        for (GroupView group : host.groups().occupied()) {
            NodeView coordinator = host.coordinator(group.name());
            if (coordinator != null && coordinator.node() == node.id() && node.whyNotReady() == null) {
                List<ExpireMembers.Silent> silent = findSilent(group, passedNanos);
                if (!silent.isEmpty()) {
                    expiries.add(new ExpireMembers(group.name(), silent));
                }
            }
        }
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

    private List<ExpireMembers.Silent> findSilent(GroupView group, long passedNanos) {
        List<ExpireMembers.Silent> silent = new ArrayList<>();
        for (MemberView member : group.membership().sessions()) {
            Session session =
                    sessions.computeIfAbsent(new Key(group.name(), member.ref().id()), absent -> new Session());
            session.sweep = sweeps;
            if (session.heard || member.isWaiting() || member.turn() != session.turn) {
                session.heard = false;
                session.turn = member.turn();
                session.silentNanos = 0;
                continue;
            }
            session.silentNanos += passedNanos;
            if (session.silentNanos >= TimeUnit.MILLISECONDS.toNanos(member.sessionMillis())) {
                silent.add(new ExpireMembers.Silent(member.ref().id(), member.turn()));
                // Should the command be lost, it is sent again after another session.
                session.silentNanos = 0;
            }
        }
        return silent;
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
}
