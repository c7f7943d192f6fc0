package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.codec.Decoder;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Submission;
import io.millrace.journal.Journal;
import io.millrace.journal.MemberFolder;
import io.millrace.journal.Membership;
import io.millrace.journal.ReplicaLog;
import io.millrace.journal.Role;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Stands in for {@code RaftJournal} in one process, over the real files of a member. */
final class FakeJournal implements Journal {
    private final Cluster cluster;
    private final Member member;
    private final MemberFolder folder;
    private final Listener listener;
    private Seat seat;
    private Role role = Role.NONE;
    private long checkpointIndex;
    private int proposedRetirements;

    FakeJournal(Cluster cluster, Member member, MemberFolder folder, long checkpointIndex, Listener listener) {
        this.cluster = cluster;
        this.member = member;
        this.folder = folder;
        this.checkpointIndex = checkpointIndex;
        this.listener = listener;
        ReplicaLog log = folder.open();
        if (log != null) {
            start(log);
        }
    }

    /** Null until the folder is in a cluster, and from the finding of damage until it is opened again. */
    Seat seat() {
        return seat == null || seat.isDamaged() ? null : seat;
    }

    int proposedRetirements() {
        return proposedRetirements;
    }

    /** Returns whether there was anything to do. */
    boolean step(BooleanSupplier scheduled) {
        if (seat() != null) {
            return seat.step(scheduled);
        }
        Supplier<ReplicaLog> opening = scheduled.getAsBoolean() ? opening() : null;
        if (opening != null) {
            member.runInBackground(() -> start(opening.get()));
        }
        return opening != null;
    }

    void onProgress() {
        listener.onChange();
    }

    void setLeader(int leader, long term) {
        role = new Role(leader, term, role.epoch() + 1, role.voters(), role.member());
        listener.onChange();
    }

    void onMembershipChanged() {
        Membership membership = seat.log().membership();
        boolean votes = membership.includes(seat.self()) && !membership.isSolitary();
        role = new Role(role.leader(), role.term(), role.epoch(), membership.nodes(), votes);
        listener.onChange();
    }

    @Override
    public ByteBuffer read(long index) {
        ByteBuffer batch = seat() == null ? null : seat.read(log -> log.read(index));
        if (batch != null) {
            cluster.agreement().requireCommitted(index, batch);
        }
        return batch;
    }

    @Override
    public void propose(ByteBuffer bytes) {
        Batch batch = Batch.read(new Decoder(bytes.duplicate()));
        cluster.agreement().noteProposal(batch);
        proposedRetirements +=
                batch.submissions().stream().anyMatch(submission -> submission.sequence() == Submission.LAST) ? 1 : 0;
        if (seat() == null || seat.reign() == null || !seat.reign().accept(bytes)) {
            cluster.sightings().note(Sightings.Event.LOST_PROPOSAL);
        }
    }

    @Override
    public Role role() {
        return role;
    }

    @Override
    public void release(long checkpoint, long othersIndex) {
        checkpointIndex = checkpoint;
        if (seat != null) {
            seat.compaction().release(checkpoint, othersIndex);
        }
    }

    @Override
    public long neededCheckpoint() {
        return seat == null ? 0 : seat.compaction().neededCheckpoint();
    }

    @Override
    public boolean hasPeers() {
        return seat != null && !role.voters().equals(Set.of(member.id()));
    }

    @Override
    public void send(int node, ByteBuffer message) {
        FakeJournal receiver = cluster.member(node).journal();
        cluster.network().send(member.id(), node, () -> {
            if (receiver != null && receiver.equals(cluster.member(node).journal())) {
                receiver.listener.onMessage(member.id(), message);
            }
        });
    }

    @Override
    public void handOver(int node) {
        if (seat() != null && seat.reign() != null) {
            seat.reign().handOver(node);
        }
    }

    @Override
    public void close() {
        if (seat != null) {
            seat.log().close();
        }
    }

    /** How the folder can be opened now: again after damage, by joining a cluster or by founding one; or null. */
    private Supplier<ReplicaLog> opening() {
        if (seat != null) {
            setLeader(Role.NO_LEADER, seat.log().term());
            close();
            return folder::open;
        }
        List<FakeJournal> peers = cluster.members().stream()
                .filter(other -> !other.equals(member)
                        && other.runs(Member.Part.RAFT)
                        && cluster.network().carries(other.id(), member.id()))
                .map(Member::journal)
                .toList();
        for (FakeJournal peer : peers) {
            if (peer.seat != null) {
                check(!folder.hasLoneData(checkpointIndex), "a node that must join seems to hold a lone node's data");
                return () -> folder.join(peer.seat.log().identity().cluster());
            }
        }
        boolean founds = member.id() == Cluster.NODES.first() && peers.size() == Cluster.NODES.size() - 1;
        return founds ? () -> folder.found(checkpointIndex) : null;
    }

    private void start(ReplicaLog log) {
        if (cluster.acknowledgements().isSuccessor(log)) {
            check(cluster.sabotage().hasHurt(member), "a sound node gave up its vote", log.self());
            cluster.sightings().note(Sightings.Event.NEW_VOTER);
        }
        seat = new Seat(cluster, member, this, log);
        onMembershipChanged();
        release(checkpointIndex, 0);
    }
}
