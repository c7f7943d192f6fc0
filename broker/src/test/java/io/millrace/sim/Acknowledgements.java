package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.journal.JournalEntry;
import io.millrace.journal.Manifest;
import io.millrace.journal.ReplicaLog;
import io.millrace.journal.Voter;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Remembers what each voter has promised, and holds every log that is opened against that. */
final class Acknowledgements {
    /** The promises of one voter. Each is noted once its write has returned, and withdrawn before it is undone. */
    static final class Promised {
        private final TreeMap<Long, JournalEntry> entries = new TreeMap<>();
        private long manifestIndex;
        private long term;
        private Voter vote;

        void noteVote(long newTerm, Voter newVote) {
            term = newTerm;
            vote = newVote;
        }

        void noteEntry(JournalEntry entry) {
            entries.put(entry.index(), entry);
        }

        void noteManifest(Manifest manifest) {
            manifestIndex = manifest.index();
        }

        void withdrawAfter(long index) {
            entries.tailMap(index, false).clear();
        }

        private void requireKeptBy(ReplicaLog log) {
            check(
                    log.term() > term || (log.term() == term && (vote == null || vote.equals(log.vote()))),
                    "a vote was forgotten",
                    log.self());
            check(log.manifest().index() >= manifestIndex, "a manifest was forgotten", log.self());
            for (JournalEntry entry :
                    entries.tailMap(log.manifest().index(), false).values()) {
                check(
                        entry.equals(log.entry(entry.index())),
                        "an acknowledged entry was lost or changed",
                        log.self(),
                        entry);
            }
        }
    }

    private final Map<Voter, Promised> byVoter = new HashMap<>();
    private final Map<Integer, Voter> latestByNode = new HashMap<>();

    /** Whether the log's node has been another voter so far. */
    boolean isSuccessor(ReplicaLog log) {
        return !latestByNode.getOrDefault(log.self().node(), log.self()).equals(log.self());
    }

    /** All that a log holds when it is opened counts as promised, since a leader may find it there. */
    Promised open(ReplicaLog log) {
        latestByNode.put(log.self().node(), log.self());
        Promised promised = byVoter.computeIfAbsent(log.self(), absent -> new Promised());
        promised.requireKeptBy(log);
        promised.noteVote(log.term(), log.vote());
        promised.noteManifest(log.manifest());
        for (long index = log.manifest().index() + 1; index <= log.lastIndex(); index++) {
            promised.noteEntry(log.entry(index));
        }
        return promised;
    }
}
