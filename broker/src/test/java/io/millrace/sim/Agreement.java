package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Submission;
import io.millrace.journal.JournalEntry;
import io.millrace.journal.Membership;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The entries that the cluster has committed, which make up its history. */
final class Agreement {
    /** The news that all is committed up to the entry with this index and term. */
    record Notice(long index, long term) {}

    private record SubmissionId(int node, long incarnation, long sequence) {}

    private static final long LONE_TERM = 1;

    private final History history;
    private final Sightings sightings;
    private final List<Long> terms;
    private final Set<SubmissionId> proposed = new HashSet<>();
    private final TreeMap<Long, Membership> changes = new TreeMap<>();
    private Membership membership = Membership.NONE;

    Agreement(History history, Sightings sightings) {
        this.history = history;
        this.sightings = sightings;
        this.terms = new ArrayList<>(Collections.nCopies(history.lastIndex(), LONE_TERM));
    }

    long lastIndex() {
        return terms.size();
    }

    long termAt(long index) {
        return index == 0 ? 0 : terms.get((int) index - 1);
    }

    Membership membership() {
        return membership;
    }

    /** The membership as of an index, or null if no entry has changed it since the cluster was founded. */
    Membership membershipAt(long index) {
        Map.Entry<Long, Membership> change = changes.floorEntry(index);
        return change == null ? null : change.getValue();
    }

    /** Whether the founders have all joined, and no change of voters is under way. */
    boolean isStable() {
        return membership.voters().size() > 1 && membership.outgoing().isEmpty();
    }

    void noteProposal(Batch batch) {
        for (Submission submission : batch.submissions()) {
            if (submission.sequence() > 0
                    && !proposed.add(
                            new SubmissionId(submission.node(), submission.incarnation(), submission.sequence()))) {
                sightings.note(Sightings.Event.RESUBMISSION);
            }
        }
    }

    void commit(JournalEntry entry) {
        terms.add(entry.term());
        if (entry.kind() == JournalEntry.Kind.MEMBERSHIP) {
            membership = Membership.of(entry);
            changes.put(entry.index(), membership);
        }
        history.add(entry.kind() == JournalEntry.Kind.BATCH ? entry.content().duplicate() : ByteBuffer.allocate(0));
    }

    /** JRaft tells only of batches, and so of the last one up to an index. */
    Notice noticeUpTo(long index) {
        long batch = history.lastBatchUpTo(index);
        return new Notice(batch, termAt(batch));
    }

    void requireCommitted(long index, ByteBuffer batch) {
        check(index <= lastIndex() && history.bytes(index).equals(batch), "a node read what was not committed", index);
    }
}
