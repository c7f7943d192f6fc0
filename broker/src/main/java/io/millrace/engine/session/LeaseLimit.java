package io.millrace.engine.session;

import io.millrace.engine.core.Progress;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;

/**
 * Keeps consumers without a prefetch from leasing a whole backlog into memory. Once all sessions together hold the
 * limit, those that hold many get no more, and the others go on.
 */
public final class LeaseLimit {
    static final int MANY = 1_000;

    private final Progress progress;
    private final Set<Session> holdingMany = new TreeSet<>(Comparator.comparingLong(Session::id));
    private long total;

    public LeaseLimit(Progress progress) {
        this.progress = progress;
    }

    public void set(long maxLeases) {
        progress.setMaxLeases(maxLeases);
        resumeAll();
    }

    boolean allowsAnother(Session session) {
        return total < progress.maxLeases() || session.leaseCount() < MANY;
    }

    /** Call it after the session's own count has changed. */
    void count(Session session, int change) {
        boolean wasReached = total >= progress.maxLeases();
        total += change;
        if (change > 0 && session.leaseCount() == MANY) {
            holdingMany.add(session);
        } else if (session.leaseCount() < MANY && session.leaseCount() - change >= MANY) {
            holdingMany.remove(session);
            if (wasReached) {
                Consumer.resumeInTurn(session.consumers());
            }
        }
        if (wasReached && total < progress.maxLeases()) {
            resumeAll();
        }
    }

    private void resumeAll() {
        Consumer.resumeInTurn(holdingMany.stream().flatMap(Session::consumers));
    }
}
