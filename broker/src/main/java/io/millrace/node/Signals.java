package io.millrace.node;

import io.millrace.journal.Journal;
import java.nio.ByteBuffer;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What the journal and other threads leave for a node's next step, and wake it for. */
final class Signals implements Journal.Listener {
    private static final int MAX_UNNOTICED_COMMITS = 32;

    record Mail(int from, PeerMessage message) {}

    private final Runnable wake;
    private final ConcurrentLinkedQueue<Mail> mail = new ConcurrentLinkedQueue<>();
    private final ConcurrentLinkedQueue<Throwable> failures = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unnoticedCommits = new AtomicInteger();
    private volatile boolean awaitsCommits = true;

    Signals(Runnable wake) {
        this.wake = wake;
    }

    /** Whether anybody here waits for commits. If not, they are applied many at a time. */
    void setAwaitsCommits(boolean awaits) {
        awaitsCommits = awaits;
    }

    @Nullable
    Mail nextMail() {
        return mail.poll();
    }

    void rethrowFailure() {
        Throwable failure = failures.poll();
        if (failure instanceof Error error) {
            throw error;
        } else if (failure != null) {
            throw (RuntimeException) failure;
        }
    }

    @Override
    public void onChange() {
        wake.run();
    }

    @Override
    public void onCommit() {
        if (awaitsCommits || unnoticedCommits.incrementAndGet() % MAX_UNNOTICED_COMMITS == 0) {
            wake.run();
        }
    }

    @Override
    public void onMessage(int node, ByteBuffer bytes) {
        PeerMessage message = PeerMessage.decode(bytes);
        if (message != null) {
            mail.add(new Mail(node, message));
            wake.run();
        }
    }

    @Override
    public void onFailure(Throwable failure) {
        failures.add(failure);
        wake.run();
    }
}
