package io.millrace.protocol.amqp10;

import io.millrace.engine.command.CommitAcross;
import io.millrace.engine.command.SettleRun;
import io.millrace.node.Link;

/** Consecutive leases of one link that end in one way. */
final class Settlement {
    private final int session;
    private final long first;
    private final Verdict verdict;
    private long last;

    Settlement(int session, long lease, Verdict verdict) {
        this.session = session;
        this.first = lease;
        this.last = lease;
        this.verdict = verdict;
    }

    /** Takes in one more lease, if that is the next and ends alike. */
    boolean extend(int otherSession, long lease, Verdict other) {
        boolean fits = otherSession == session
                && lease == last + 1
                && other.outcome() == verdict.outcome()
                && !hasNotes(other)
                && !hasNotes(verdict);
        last += fits ? 1 : 0;
        return fits;
    }

    void submitTo(Link link) {
        link.submit(session, toPart().run());
    }

    CommitAcross.Part toPart() {
        return new CommitAcross.Part(session, new SettleRun(first, last, verdict.outcome(), verdict.notes()));
    }

    private static boolean hasNotes(Verdict verdict) {
        return !verdict.notes().entries().isEmpty();
    }
}
