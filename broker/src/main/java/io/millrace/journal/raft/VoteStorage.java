package io.millrace.journal.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.RaftMetaStorageOptions;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import io.millrace.journal.ReplicaLog;
import io.millrace.journal.Voter;

/** JRaft's term and vote. Its own file has no checksum, and a missing one would read as a vote that was never cast. */
final class VoteStorage implements RaftMetaStorage {
    private final ReplicaLog log;
    private final GroupEvents events;

    VoteStorage(ReplicaLog log, GroupEvents events) {
        this.log = log;
        this.events = events;
    }

    @Override
    public boolean init(RaftMetaStorageOptions options) {
        return true;
    }

    @Override
    public long getTerm() {
        return log.term();
    }

    @Override
    public PeerId getVotedFor() {
        Voter vote = log.vote();
        return vote == null ? PeerId.emptyPeer() : Translation.peer(vote);
    }

    @Override
    public boolean setTerm(long term) {
        return setTermAndVotedFor(term, getVotedFor());
    }

    @Override
    public boolean setVotedFor(PeerId peer) {
        return setTermAndVotedFor(getTerm(), peer);
    }

    @Override
    public boolean setTermAndVotedFor(long term, PeerId peer) {
        return events.attempt(() -> log.saveVote(term, peer.isEmpty() ? null : Translation.voter(peer)));
    }

    @Override
    public void shutdown() {}
}
