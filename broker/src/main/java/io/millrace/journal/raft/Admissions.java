package io.millrace.journal.raft;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.Status;
import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.journal.Membership;
import io.millrace.journal.ReplicaLog;
import io.millrace.journal.Role;
import io.millrace.journal.Voter;
import io.millrace.journal.peer.Identity;
import io.millrace.journal.peer.Mesh;
import io.millrace.journal.peer.MeshSettings;
import io.millrace.journal.peer.PeerAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Changes who votes: when an operator asks, when a cluster is founded, and when a member comes back with another folder.
 * JRaft lets a newcomer catch up before it counts. All of it runs on the mesh's loop.
 */
final class Admissions {
    private static final Logger LOG = LoggerFactory.getLogger(Admissions.class);

    private static final long REVIEW_MILLIS = 100;
    private static final int REVIEWS_TO_MEET_A_NEWCOMER = 100;

    private final Node raft;
    private final ReplicaLog log;
    private final Mesh mesh;
    private final Roles roles;
    private volatile @Nullable ScheduledFuture<?> reviews;
    private boolean changing;

    Admissions(Node raft, ReplicaLog log, Mesh mesh, Roles roles) {
        this.raft = raft;
        this.log = log;
        this.mesh = mesh;
        this.roles = roles;
    }

    void start() {
        reviews = mesh.loop().scheduleWithFixedDelay(this::review, 0, REVIEW_MILLIS, TimeUnit.MILLISECONDS);
    }

    void close() {
        ScheduledFuture<?> running = reviews;
        if (running != null) {
            running.cancel(false);
        }
    }

    /**
     * From any thread: asks the leader for a change.
     *
     * @param address null to remove the node
     */
    CompletableFuture<@Nullable Void> request(int node, @Nullable PeerAddress address) {
        Encoder out = new Encoder().number(node).flag(address != null);
        if (address != null) {
            out.text(address.host()).number(address.port());
        }
        Outcome outcome = new Outcome();
        int leader = roles.current().leader();
        if (leader == Role.NO_LEADER) {
            outcome.fail("the cluster has no leader");
        } else if (leader == log.self().node()) {
            mesh.loop().execute(() -> onRequest(out.view(), outcome));
        } else {
            mesh.call(leader, Topic.CHANGE_MEMBERS.number(), out.view(), outcome);
        }
        return outcome.future;
    }

    void onRequest(ByteBuffer request, Mesh.Reply reply) {
        Decoder in = new Decoder(request);
        int node = in.count();
        if (in.flag()) {
            add(node, new PeerAddress(in.text(), in.count()), reply);
        } else {
            remove(node, reply);
        }
    }

    private void add(int node, PeerAddress address, Mesh.Reply reply) {
        Set<Integer> nodes = log.membership().nodes();
        PeerAddress known = mesh.addresses().getOrDefault(node, address);
        if (nodes.contains(node) && !known.equals(address)) {
            reply.fail("node " + node + " is already a member, at " + known
                    + "; to move it, change the nodes' --cluster lists");
        } else if (nodes.contains(node)) {
            reply.send(new byte[0]);
        } else if (nodes.size() >= MeshSettings.MAX_MEMBERS) {
            reply.fail("a cluster has at most " + MeshSettings.MAX_MEMBERS + " members");
        } else {
            mesh.introduce(node, address);
            addOnceMet(node, address, REVIEWS_TO_MEET_A_NEWCOMER, reply);
        }
    }

    private void addOnceMet(int node, PeerAddress address, int triesLeft, Mesh.Reply reply) {
        Voter newcomer = present(node);
        if (newcomer != null) {
            change(with(newcomer), reply);
        } else if (triesLeft == 0) {
            reply.fail("node " + node + " does not answer at " + address
                    + "; start it first, with an empty data folder and the same cluster.secret");
        } else {
            var unused = mesh.loop()
                    .schedule(
                            () -> addOnceMet(node, address, triesLeft - 1, reply),
                            REVIEW_MILLIS,
                            TimeUnit.MILLISECONDS);
        }
    }

    private void remove(int node, Mesh.Reply reply) {
        List<Voter> rest = without(node);
        if (rest.size() == log.membership().voters().size()) {
            reply.fail("node " + node + " is not a member");
        } else if (rest.size() < 2) {
            reply.fail("a cluster keeps at least two members; 'millrace cluster recover' makes a lone node of one");
        } else if (2
                        * rest.stream()
                                .filter(voter -> voter.equals(present(voter.node())))
                                .count()
                <= rest.size()) {
            reply.fail("without node " + node + ", too few of the members are running to form a majority");
        } else {
            change(rest, reply);
        }
    }

    private void review() {
        if (changing || roles.current().leader() != log.self().node()) {
            return;
        }
        Membership membership = log.membership();
        Set<Integer> founders = roles.awaitedBy(membership);
        if (!founders.isEmpty()) {
            List<Voter> all = founders.stream()
                    .map(this::present)
                    .filter(Objects::nonNull)
                    .toList();
            if (all.size() == founders.size()) {
                change(all, new Outcome());
            }
            return;
        }
        for (Voter voter : membership.voters()) {
            Voter successor = present(voter.node());
            if (successor != null && !successor.equals(voter)) {
                LOG.info(
                        "Node {} is back without its journal, and will vote again once it has caught up", voter.node());
                change(with(successor), new Outcome());
                return;
            }
        }
    }

    private void change(List<Voter> voters, Mesh.Reply reply) {
        if (changing || !log.membership().outgoing().isEmpty()) {
            reply.fail("another change of members is under way");
            return;
        }
        changing = true;
        raft.changePeers(
                Translation.configuration(voters), status -> mesh.loop().execute(() -> finish(status, reply)));
    }

    private void finish(Status status, Mesh.Reply reply) {
        changing = false;
        if (status.isOk()) {
            reply.send(new byte[0]);
        } else {
            reply.fail("the change was interrupted (" + status.getErrorMsg() + "); see the status, and try again");
        }
    }

    /** The voter that a node is now, if it is connected and in this cluster. */
    private @Nullable Voter present(int node) {
        if (node == log.self().node()) {
            return log.self();
        }
        Identity peer = mesh.peers().get(node);
        return peer != null && peer.cluster() == log.identity().cluster() && mesh.canReach(node)
                ? new Voter(node, peer.folder())
                : null;
    }

    private List<Voter> without(int node) {
        return log.membership().voters().stream()
                .filter(voter -> voter.node() != node)
                .toList();
    }

    private List<Voter> with(Voter newcomer) {
        return Stream.concat(without(newcomer.node()).stream(), Stream.of(newcomer))
                .toList();
    }

    /** The answer to a request, whether it comes from here or over the mesh. */
    private static final class Outcome implements Mesh.Reply, Mesh.Callback {
        private final CompletableFuture<@Nullable Void> future = new CompletableFuture<>();

        @Override
        public void send(byte[] nothing) {
            future.complete(null);
        }

        @Override
        public void fail(String why) {
            future.completeExceptionally(new IllegalStateException(why));
        }

        @Override
        public void onReply(ByteBuffer nothing) {
            future.complete(null);
        }

        @Override
        public void onFailure(String why) {
            fail(why);
        }
    }
}
