package io.millrace.journal;

/**
 * A leader's word that a follower's log cannot go on without a checkpoint at an index. It lapses with that leader's term,
 * since the next may still have the entries.
 */
public record Offer(long term, long index) {
    public static final Offer NONE = new Offer(0, 0);

    public long neededCheckpoint(ReplicaLog log) {
        return Math.max(term >= log.term() ? index : 0, log.manifest().index());
    }
}
