package io.millrace.journal.raft;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes elections quick. When the leader's connection closes, its followers do not wait for a time-out. They then stand
 * at the same moment, and a split vote would cost half a second, so one gives way to the other. That only drops or
 * refuses pre-votes, which Raft allows at any time.
 */
final class Elections {
    static final int TIMEOUT_MILLIS = 500;
    static final int JITTER_MILLIS = 30;

    private static final int HURRIED_TIMEOUT_MILLIS = 10;
    private static final long HURRY_MILLIS = 1_000;

    /** About as long as it takes to go from a pre-vote to a vote. */
    private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

    private final Node raft;
    private final int self;
    private final ScheduledExecutorService loop;

    /** Belongs to the loop. */
    private @Nullable ScheduledFuture<?> endOfHurry;

    // Guarded by this.
    private @Nullable RequestVoteRequest ownRequest;
    private long standsUntilNanos = System.nanoTime();
    private long yieldsUntilNanos = standsUntilNanos;

    Elections(Node raft, int self, ScheduledExecutorService loop) {
        this.raft = raft;
        this.self = self;
        this.loop = loop;
    }

    /** On the loop. If the leader is well after all, the others refuse the pre-vote. */
    void hurry() {
        if (endOfHurry == null) {
            endOfHurry = loop.schedule(this::calm, HURRY_MILLIS, TimeUnit.MILLISECONDS);
            raft.resetElectionTimeoutMs(HURRIED_TIMEOUT_MILLIS);
        }
    }

    /** On the loop, before this node can lead or follow: JRaft derives heartbeats and leases from the time-out. */
    void calm() {
        if (endOfHurry != null) {
            endOfHurry.cancel(false);
            endOfHurry = null;
            raft.resetElectionTimeoutMs(TIMEOUT_MILLIS);
        }
    }

    /** Whether this node may send its pre-vote request. */
    synchronized boolean stand(RequestVoteRequest request) {
        if (isYielding()) {
            return false;
        }
        ownRequest = request;
        standsUntilNanos = System.nanoTime() + ROUND_NANOS;
        return true;
    }

    /** Whether this node stands too, with a log as good as that candidate's and a lower id. */
    synchronized boolean outranks(int candidate, RequestVoteRequest request) {
        return ownRequest != null
                && System.nanoTime() - standsUntilNanos < 0
                && self < candidate
                && ownRequest.getLastLogTerm() == request.getLastLogTerm()
                && ownRequest.getLastLogIndex() == request.getLastLogIndex();
    }

    synchronized void giveWay() {
        ownRequest = null;
        yieldsUntilNanos = System.nanoTime() + ROUND_NANOS;
    }

    synchronized boolean isYielding() {
        return System.nanoTime() - yieldsUntilNanos < 0;
    }
}
