package io.millrace.journal;

import io.millrace.journal.peer.Identity;
import io.millrace.store.Invariant;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that Raft keeps on one node: the entries, the vote and the manifest. Each change is durable when its call returns.
 * Raft writes, and the engine reads what Raft has committed, each at its own pace. Any thread may call.
 */
public final class ReplicaLog implements AutoCloseable {
    /** The place of each takes memory. */
    private static final long MAX_KEPT_ENTRIES = 2_000_000;

    private final JournalFolder folder;
    private final JournalFiles files;
    private final RecentEntries recent;
    private final ConcurrentSkipListMap<Long, Membership> changesOfMembership = new ConcurrentSkipListMap<>();
    private final Object writing = new Object();
    private final Object pledging = new Object();
    private volatile Pledges pledges;
    private volatile long committedIndex;

    // The latest news of a commit, which may be ahead of the files. Guarded by this.
    private long announcedIndex;
    private long announcedTerm;

    ReplicaLog(JournalFolder folder, Pledges pledges) {
        this.folder = folder;
        this.pledges = pledges;
        this.committedIndex = pledges.manifest().index();
        this.recent = new RecentEntries(folder.sizes().fileBytes() / 2);
        this.files = new JournalFiles(folder, committedIndex, pledges.reachedIndex(), this::remember);
    }

    public Identity identity() {
        return pledges.identity();
    }

    public Voter self() {
        return pledges.self();
    }

    public long term() {
        return pledges.term();
    }

    public @Nullable Voter vote() {
        return pledges.vote();
    }

    public void saveVote(long term, @Nullable Voter vote) {
        pledge(before -> before.withVote(term, vote));
    }

    public Manifest manifest() {
        return pledges.manifest();
    }

    /** The latest, whether or not it is committed. */
    public Membership membership() {
        Map.Entry<Long, Membership> latest = changesOfMembership.lastEntry();
        return latest == null ? manifest().membership() : latest.getValue();
    }

    /** The indexes after the manifest at which the membership changes. */
    public List<Long> changesOfMembership() {
        return List.copyOf(changesOfMembership.keySet());
    }

    public long lastIndex() {
        return files.lastIndex();
    }

    /** Returns 0 if there is no such entry. */
    public long termAt(long index) {
        return files.termAt(index);
    }

    /** Returns null if there is no such entry. */
    public @Nullable JournalEntry entry(long index) {
        JournalEntry entry = recent.get(index);
        return entry != null ? entry : files.read(index);
    }

    public long committedIndex() {
        return committedIndex;
    }

    /** As {@link Journal#read}, but for the indexes that the manifest covers it may give null. */
    public @Nullable ByteBuffer read(long index) {
        JournalEntry entry = index <= committedIndex ? entry(index) : null;
        return entry == null || entry.kind() == JournalEntry.Kind.ANCHOR ? null : entry.batch();
    }

    /** Whether it keeps more than an absent node is worth. */
    public boolean isOverfull() {
        return files.bytes() > folder.sizes().keptBytes() || lastIndex() - files.firstIndex() > MAX_KEPT_ENTRIES;
    }

    /** Returns whether more can be read now. */
    public boolean append(List<JournalEntry> entries) {
        synchronized (writing) {
            files.append(entries);
            if (pledges.reachedIndex() == 0) {
                // From now on an empty journal is damage.
                pledge(before -> before.withJournal(before.manifest(), 1));
            }
            entries.forEach(this::remember);
        }
        return advance();
    }

    public void truncateAfter(long index) {
        synchronized (writing) {
            Invariant.check(index >= committedIndex, "a committed entry was cut off");
            if (index == 0) {
                pledge(before -> before.withJournal(before.manifest(), 0));
            }
            recent.clear();
            changesOfMembership.tailMap(index, false).clear();
            files.truncateAfter(index);
        }
    }

    /** Takes the news that the entry with this index and term is committed. Returns whether more can be read now. */
    public synchronized boolean commit(long index, long term) {
        if (index > announcedIndex) {
            announcedIndex = index;
            announcedTerm = term;
        }
        // Older news may fit the files while the latest does not yet.
        boolean advanced = advance(index, term);
        return advance() || advanced;
    }

    /** Takes a manifest whose entry is here and committed. Recovery starts from it. */
    public void saveManifest(Manifest manifest) {
        pledge(before -> before.withJournal(manifest, Math.max(before.reachedIndex(), committedIndex)));
        changesOfMembership.headMap(manifest.index(), true).clear();
    }

    /** Gives all entries up for a manifest from the leader. */
    public void restartAt(Manifest manifest) {
        synchronized (writing) {
            recent.clear();
            files.anchorAt(manifest.index(), manifest.term());
            pledge(before -> before.withJournal(manifest, 0));
            changesOfMembership.clear();
            files.dropBefore(manifest.index());
        }
        commit(manifest.index(), manifest.term());
    }

    /** Frees entries before an index, as far as the manifest allows. */
    public void dropBefore(long index) {
        synchronized (writing) {
            files.dropBefore(Math.min(index, manifest().index()));
        }
    }

    @Override
    public void close() {
        synchronized (writing) {
            files.close();
        }
    }

    private synchronized boolean advance() {
        return advance(announcedIndex, announcedTerm);
    }

    /**
     * The files may still end with another leader's entries. But one that has the announced term, at or before the
     * announced index, is in the same history as the committed entry, and so is all before it.
     */
    private synchronized boolean advance(long announced, long term) {
        long index = Math.min(announced, files.lastIndex());
        boolean advances = index > committedIndex && files.termAt(index) == term;
        if (advances) {
            committedIndex = index;
        }
        return advances;
    }

    private void remember(JournalEntry entry) {
        recent.add(entry);
        if (entry.kind() == JournalEntry.Kind.MEMBERSHIP) {
            changesOfMembership.put(entry.index(), Membership.of(entry));
        }
    }

    private void pledge(UnaryOperator<Pledges> change) {
        synchronized (pledging) {
            Pledges changed = change.apply(pledges);
            if (!changed.equals(pledges)) {
                changed.save(folder.disk());
                pledges = changed;
            }
        }
    }
}
