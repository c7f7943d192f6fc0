package io.millrace.journal.raft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Iterator;
import com.alipay.sofa.jraft.JRaftServiceFactory;
import com.alipay.sofa.jraft.NodeManager;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.StateMachineAdapter;
import com.alipay.sofa.jraft.entity.LeaderChangeContext;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.entity.codec.LogEntryCodecFactory;
import com.alipay.sofa.jraft.entity.codec.v2.LogEntryV2CodecFactory;
import com.alipay.sofa.jraft.error.RaftException;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.RaftOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import com.alipay.sofa.jraft.util.ThreadPoolsFactory;
import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.journal.Journal;
import io.millrace.journal.ReplicaLog;
import io.millrace.journal.Role;
import io.millrace.journal.peer.Mesh;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** One voter's life in JRaft, from the opening of its log to its closing. */
final class RaftGroup implements GroupEvents {
    /** JRaft sends one more than this. Each may hold a large message, in the leader's memory, for a stopped follower. */
    private static final int MAX_APPENDS_IN_FLIGHT = 1;

    /** A newcomer votes once it lacks no more entries than this. Only a batch or two are ever under way. */
    private static final int CATCH_UP_MARGIN = 4;

    private static final int QUEUED_EVENTS = 1024;
    private static final String STOPPED = "this node's journal has stopped";

    private final ReplicaLog log;
    private final Mesh mesh;
    private final Roles roles;
    private final Executor control;
    private final Journal.Listener listener;
    private final Consumer<RuntimeException> onFailure;
    private final AtomicBoolean failed = new AtomicBoolean();
    private final LoopPool pool;
    private final NodeImpl raft;
    private final Snapshots snapshots;
    private final Elections elections;
    private final Compaction compaction;
    private final Admissions admissions;
    private final IncomingCalls incoming;
    private volatile List<Integer> toldOfCommits = List.of();

    /** @param control one thread, which may block */
    RaftGroup(
            ReplicaLog log,
            Mesh mesh,
            Roles roles,
            Executor control,
            Journal.Listener listener,
            Consumer<RuntimeException> onFailure) {
        this.log = log;
        this.mesh = mesh;
        this.roles = roles;
        this.control = control;
        this.listener = listener;
        this.onFailure = onFailure;
        // JRaft's registries are static, and a group's name never leaves its JVM.
        String name = "millrace-" + UUID.randomUUID();
        this.pool = new LoopPool(mesh.loop());
        ThreadPoolsFactory.registerThreadPool(name, pool);
        this.raft = new NodeImpl(name, Translation.peer(log.self()));
        this.snapshots = new Snapshots(log.manifest());
        this.elections = new Elections(raft, log.self().node(), mesh.loop());
        this.compaction = new Compaction(raft, log, this, control);
        this.admissions = new Admissions(raft, log, mesh, roles);
        this.incoming = new IncomingCalls(
                raft,
                log,
                roles,
                elections,
                snapshots,
                install -> control.execute(() -> compaction.onInstall(install)));
    }

    void start() {
        onMembershipChanged();
        NodeManager.getInstance().addAddress(raft.getServerId().getEndpoint());
        if (!raft.init(options())) {
            throw new IllegalStateException("Raft cannot start from the journal");
        }
        admissions.start();
    }

    ReplicaLog log() {
        return log;
    }

    Compaction compaction() {
        return compaction;
    }

    Admissions admissions() {
        return admissions;
    }

    void propose(ByteBuffer batch) {
        try {
            raft.apply(new Task(batch, null));
        } catch (RuntimeException e) {
            rethrowUnlessStopped(e);
        }
    }

    void tellOfCommits(List<Integer> nodes) {
        toldOfCommits = nodes;
    }

    void handOver(int node) {
        log.membership().voters().stream()
                .filter(voter -> voter.node() == node)
                .forEach(voter -> raft.transferLeadershipTo(Translation.peer(voter)));
    }

    /** On the loop. */
    void onCall(int from, Topic topic, ByteBuffer payload, Mesh.Reply reply) {
        if (failed.get()) {
            reply.fail(STOPPED);
            return;
        }
        try {
            if (topic == Topic.CHANGE_MEMBERS) {
                admissions.onRequest(payload, reply);
            } else {
                incoming.answer(from, topic, payload, reply);
            }
        } catch (RuntimeException e) {
            rethrowUnlessStopped(e);
            reply.fail(STOPPED);
        }
    }

    /** On the loop. */
    void onCommit(ByteBuffer notice) {
        Decoder in = new Decoder(notice);
        if (log.commit(in.number(), in.number())) {
            onCommitted();
        }
    }

    /** On the loop. */
    void onLost(int node) {
        if (node == roles.current().leader()) {
            elections.hurry();
        }
    }

    @Override
    public void onCommitted() {
        listener.onCommit();
    }

    @Override
    public void onSnapshotOffered() {
        listener.onChange();
    }

    @Override
    public void onMembershipChanged() {
        roles.setMembership(log.membership(), log.self());
        listener.onChange();
    }

    @Override
    public void onFailure(RuntimeException failure) {
        if (!failed.getAndSet(true)) {
            onFailure.accept(failure);
        }
    }

    /** Not on the control thread, which JRaft needs in order to stop. */
    void close() {
        failed.set(true);
        admissions.close();
        pool.leaveLoop();
        control.execute(compaction::close);
        raft.shutdown();
        try {
            raft.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        roles.setLeader(Role.NO_LEADER, log.term());
        log.close();
    }

    /** JRaft throws if it is stopped under a call. */
    private void rethrowUnlessStopped(RuntimeException e) {
        if (!failed.get()) {
            throw e;
        }
    }

    private NodeOptions options() {
        NodeOptions options = new MeshRpcFactory.Options(new OutgoingCalls(mesh, elections, failed::get));
        options.setFsm(new Observer());
        options.setServiceFactory(new Storage());
        // These only say that there is such storage.
        options.setLogUri("journal");
        options.setRaftMetaUri("raft");
        options.setSnapshotUri("raft");
        options.setInitialConf(Translation.configuration(log.membership().voters()));
        options.setElectionTimeoutMs(Elections.TIMEOUT_MILLIS);
        options.setSnapshotIntervalSecs(0);
        options.setCatchupMargin(CATCH_UP_MARGIN);
        options.setSharedElectionTimer(true);
        options.setSharedVoteTimer(true);
        options.setSharedStepDownTimer(true);
        options.setSharedSnapshotTimer(true);
        options.setTimerPoolSize(1);
        options.setRpcProcessorThreadPoolSize(3);
        RaftOptions tuning = options.getRaftOptions();
        tuning.setMaxElectionDelayMs(Elections.JITTER_MILLIS);
        tuning.setMaxReplicatorInflightMsgs(MAX_APPENDS_IN_FLIGHT);
        tuning.setDisruptorBufferSize(QUEUED_EVENTS);
        return options;
    }

    /** Left to JRaft, a follower would hear of a commit only with the next entry or heartbeat. */
    private void announce(long index, long term) {
        if (roles.current().leader() == log.self().node()) {
            for (int node : toldOfCommits) {
                mesh.send(
                        node,
                        Topic.COMMIT.number(),
                        new Encoder(20).number(index).number(term).view());
            }
        }
    }

    /** To JRaft it is the state machine, but it only takes note. The engine reads the log at its own pace. */
    private final class Observer extends StateMachineAdapter {
        @Override
        public void onApply(Iterator entries) {
            long index = 0;
            long term = 0;
            for (; entries.hasNext(); entries.next()) {
                index = entries.getIndex();
                term = entries.getTerm();
            }
            if (log.commit(index, term)) {
                onCommitted();
            }
            announce(index, term);
        }

        @Override
        public void onLeaderStart(long term) {
            follow(log.self().node(), term);
        }

        @Override
        public void onLeaderStop(Status status) {
            follow(Role.NO_LEADER, log.term());
        }

        @Override
        public void onStartFollowing(LeaderChangeContext change) {
            follow(Translation.voter(change.getLeaderId()).node(), change.getTerm());
        }

        @Override
        public void onStopFollowing(LeaderChangeContext change) {
            follow(Role.NO_LEADER, change.getTerm());
        }

        @Override
        public void onSnapshotSave(SnapshotWriter writer, Closure done) {
            control.execute(() -> compaction.onSave(Translation.manifest(writer.getCurrentMeta()), done));
        }

        @Override
        public boolean onSnapshotLoad(SnapshotReader reader) {
            snapshots.onLoaded(Translation.manifest(reader.load()));
            return true;
        }

        @Override
        public void onError(RaftException error) {
            onFailure(new IllegalStateException("Raft has failed: " + error.getStatus(), error));
        }

        private void follow(int leader, long term) {
            roles.setLeader(leader, term);
            listener.onChange();
        }
    }

    private final class Storage implements JRaftServiceFactory {
        @Override
        public LogStorage createLogStorage(String uri, RaftOptions options) {
            return new EntryStorage(log, snapshots, RaftGroup.this);
        }

        @Override
        public SnapshotStorage createSnapshotStorage(NodeOptions options) {
            return snapshots;
        }

        @Override
        public RaftMetaStorage createRaftMetaStorage(String uri, RaftOptions options) {
            return new VoteStorage(log, RaftGroup.this);
        }

        @Override
        public LogEntryCodecFactory createLogEntryCodecFactory() {
            return LogEntryV2CodecFactory.getInstance();
        }
    }
}
