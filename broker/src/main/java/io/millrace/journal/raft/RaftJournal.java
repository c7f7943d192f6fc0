package io.millrace.journal.raft;

import static java.util.Objects.requireNonNull;

import io.millrace.journal.Journal;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.MemberFolder;
import io.millrace.journal.ReplicaLog;
import io.millrace.journal.Role;
import io.millrace.journal.peer.Identity;
import io.millrace.journal.peer.Mesh;
import io.millrace.journal.peer.MeshSettings;
import io.millrace.journal.peer.PeerAddress;
import io.millrace.store.disk.DamageException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The journal of a member of a cluster. Until its folder belongs to one it only listens: the node with the lowest id
 * founds a cluster once all the others have said that they have none, and any other joins the first that it meets.
 */
public final class RaftJournal implements Journal {
    private static final Logger LOG = LoggerFactory.getLogger(RaftJournal.class);

    private static final long CLOSE_SECONDS = 10;

    private final MeshSettings settings;
    private final MemberFolder folder;
    private final String folderName;
    private final long firstCheckpointIndex;
    private final Listener listener;
    private final Roles roles;
    private final Mesh mesh;

    /** Starts and stops groups. */
    private final ExecutorService lifecycle = thread("millrace-raft-life");

    private final ExecutorService control = thread("millrace-raft");
    private volatile @Nullable RaftGroup group;
    private volatile boolean inCluster;
    private volatile long checkpointIndex;

    public RaftJournal(JournalFolder files, MeshSettings settings, long checkpointIndex, Listener listener) {
        this.settings = settings;
        this.folder = new MemberFolder(files, settings.nodeId());
        this.folderName = files.disk().describe("");
        this.firstCheckpointIndex = checkpointIndex;
        this.checkpointIndex = checkpointIndex;
        this.listener = listener;
        this.roles = new Roles(settings.addresses().keySet());
        ReplicaLog log = folder.open();
        this.mesh = new Mesh(
                settings, log == null ? new Identity(Identity.NO_CLUSTER, settings.nodeId(), 0) : log.identity());
        try {
            if (log != null) {
                start(log);
            } else if (isFounder()) {
                folder.requireCheckpointOfLoneData(checkpointIndex);
                LOG.info(
                        "Waiting for nodes {} to found a cluster, or to join theirs",
                        settings.addresses().keySet());
            } else {
                requireEmpty("only the node with the lowest id can bring data into a new cluster");
                LOG.info(
                        "Waiting to join a cluster; a new one is founded once all of {} run",
                        settings.addresses().keySet());
            }
            mesh.start(new Traffic());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        inLifecycle(this::foundOrJoin);
    }

    @Override
    public @Nullable ByteBuffer read(long index) {
        RaftGroup running = group;
        try {
            return running == null ? null : running.log().read(index);
        } catch (DamageException e) {
            requireNonNull(running).onFailure(e);
            return null;
        }
    }

    @Override
    public void propose(ByteBuffer batch) {
        ifRunning(running -> running.propose(batch));
    }

    @Override
    public Role role() {
        return roles.current();
    }

    @Override
    public void release(long checkpoint, long othersIndex) {
        checkpointIndex = checkpoint;
        ifRunning(running -> control.execute(() -> running.compaction().release(checkpoint, othersIndex)));
    }

    @Override
    public long neededCheckpoint() {
        RaftGroup running = group;
        return running == null ? 0 : running.compaction().neededCheckpoint();
    }

    @Override
    public boolean hasPeers() {
        return inCluster && !role().voters().equals(Set.of(settings.nodeId()));
    }

    @Override
    public void send(int node, ByteBuffer message) {
        mesh.send(node, Topic.NODE.number(), message);
    }

    @Override
    public void tellOfCommits(List<Integer> nodes) {
        ifRunning(running -> running.tellOfCommits(nodes));
    }

    @Override
    public void handOver(int node) {
        ifRunning(running -> running.handOver(node));
    }

    /** From any thread: the addresses of all the nodes that this one knows of. */
    public SortedMap<Integer, PeerAddress> addresses() {
        return mesh.addresses();
    }

    /**
     * From any thread: adds a voter, or removes one.
     *
     * @param address null to remove it
     */
    public CompletableFuture<@Nullable Void> changeMembers(int node, @Nullable PeerAddress address) {
        RaftGroup running = group;
        return running == null
                ? CompletableFuture.failedFuture(new IllegalStateException("this node is not yet in a cluster"))
                : running.admissions().request(node, address);
    }

    @Override
    public void close() {
        CompletableFuture<?> stopped = CompletableFuture.runAsync(this::stop, lifecycle);
        lifecycle.shutdown();
        // After a failed write JRaft may never stop. All that it has acknowledged is on the disk.
        stopped.thenRunAsync(control::shutdown, control)
                .thenRunAsync(mesh::close)
                .completeOnTimeout(null, CLOSE_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private void foundOrJoin() {
        if (group != null || lifecycle.isShutdown()) {
            return;
        }
        Map<Integer, Identity> peers = mesh.peers();
        Optional<Identity> member =
                peers.values().stream().filter(Identity::hasCluster).findFirst();
        if (member.isPresent()) {
            requireEmpty("node " + member.get().node() + " is already in a cluster");
            become(folder.join(member.get().cluster()));
        } else if (isFounder()
                && settings.addresses().keySet().stream()
                        .allMatch(node -> node == settings.nodeId() || peers.containsKey(node))) {
            LOG.info("Founding a cluster of {}", settings.addresses().keySet());
            become(folder.found(firstCheckpointIndex));
        }
    }

    private void become(ReplicaLog log) {
        start(log);
        mesh.become(log.identity());
    }

    private void start(ReplicaLog log) {
        RaftGroup started = new RaftGroup(log, mesh, roles, control, listener, this::onGroupFailure);
        try {
            started.start();
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
        inCluster = true;
        group = started;
        release(checkpointIndex, 0);
        listener.onChange();
    }

    private void stop() {
        RaftGroup running = group;
        if (running != null) {
            running.close();
            group = null;
        }
    }

    /** Opening the folder again finds the damage, or drops the entries that have it. */
    private void onGroupFailure(RuntimeException failure) {
        if (failure instanceof DamageException && hasPeers()) {
            LOG.warn("Recovering the journal again: {}", failure.getMessage());
            inLifecycle(() -> {
                stop();
                CompletableFuture.runAsync(() -> {}, control).join();
                become(requireNonNull(folder.open()));
            });
        } else {
            listener.onFailure(failure);
        }
    }

    private boolean isFounder() {
        return settings.addresses().firstKey() == settings.nodeId();
    }

    /** Two histories in one cluster would part ways in silence. */
    private void requireEmpty(String why) {
        if (folder.hasLoneData(firstCheckpointIndex)) {
            throw new IllegalStateException(
                    folderName + " holds data from outside any cluster, but " + why + "; empty it to join");
        }
    }

    private void ifRunning(Consumer<RaftGroup> action) {
        RaftGroup running = group;
        if (running != null) {
            action.accept(running);
        }
    }

    private void inLifecycle(Runnable task) {
        lifecycle.execute(() -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                listener.onFailure(e);
            }
        });
    }

    /** It drops tasks that come after its end. */
    private static ExecutorService thread(String name) {
        return new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory(name, true),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    private final class Traffic implements Mesh.Listener {
        @Override
        public void onMessage(Identity from, int number, ByteBuffer payload) {
            Topic topic = Topic.withNumber(number);
            if (topic == Topic.NODE) {
                listener.onMessage(from.node(), payload);
            } else if (topic == Topic.COMMIT) {
                ifRunning(running -> running.onCommit(payload));
            }
        }

        @Override
        public void onCall(Identity from, int number, ByteBuffer payload, Mesh.Reply reply) {
            Topic topic = Topic.withNumber(number);
            RaftGroup running = group;
            if (running == null || topic == null) {
                reply.fail("this node cannot answer that now");
            } else {
                running.onCall(from.node(), topic, payload, reply);
            }
        }

        @Override
        public void onPeersChanged() {
            if (group == null) {
                inLifecycle(RaftJournal.this::foundOrJoin);
            }
        }

        @Override
        public void onLost(int node) {
            ifRunning(running -> running.onLost(node));
        }
    }
}
