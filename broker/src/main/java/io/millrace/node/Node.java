package io.millrace.node;

import io.millrace.engine.CommandFailedException;
import io.millrace.engine.Engine;
import io.millrace.engine.command.Connect;
import io.millrace.engine.view.Catalog;
import io.millrace.engine.view.Directory;
import io.millrace.engine.view.HostView;
import io.millrace.journal.Journal;
import io.millrace.journal.Role;
import io.millrace.node.access.Gate;
import io.millrace.store.disk.DamageException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A broker without its sockets or threads. Whoever runs it calls {@link #step} from one thread at a time; front ends call
 * {@link #connect} from any.
 */
public final class Node implements Turns.Worker, AutoCloseable {

    private static final long NEVER = Long.MAX_VALUE;

    /** What other threads may know of the cluster. */
    record View(Role role, int featureLevel, SortedMap<Integer, PeerMessage.Pulse> pulses) {}

    private final NodeSettings settings;
    private final TimeSource time;
    private final long startNanos;
    private final Runnable wake;
    private final Signals signals;
    private final CompletableFuture<@Nullable Void> ready = new CompletableFuture<>();

    private final Flow flow;
    private final Links links;
    private final ActivityDesk activity;
    private final BackupDesk backups;
    private final DiskWatch disk;
    private final Shard shard;
    private final Journal journal;
    private final Roster roster;
    private final Sequencer sequencer;
    private final Submitter submitter;
    private final Departure departure;

    private volatile long identity;

    private volatile View view = new View(Role.NONE, 0, Collections.emptySortedMap());

    /**
     * Opens the last checkpoint and the journal. Its steps then apply what follows, and make it ready.
     *
     * @param wake called from any thread when {@link #step} has something new to do
     */
    public Node(Platform platform, NodeSettings settings, Runnable wake) {
        int id = settings.nodeId();
        this.settings = settings;
        this.time = platform.time();
        this.startNanos = time.monotonicNanos();
        this.wake = wake;
        this.signals = new Signals(wake);
        this.flow = new Flow(settings.budgets());
        this.links = new Links(id, flow, platform, signals::onFailure, wake);
        this.activity = new ActivityDesk(time, wake);
        this.backups = new BackupDesk(wake);
        this.disk = new DiskWatch(platform.disk(), settings.budgets(), flow);
        this.shard = new Shard(
                platform,
                settings,
                links::gather,
                () -> new Tasks(platform.background(), signals::onFailure, wake),
                signals);
        this.journal = shard.journal();
        this.roster = new Roster(id, journal);
        this.sequencer = new Sequencer(settings, journal, roster, time);
        this.submitter = new Submitter(settings, links, journal, sequencer, platform);
        this.departure = new Departure(id, journal, roster, submitter);
    }

    /**
     * Starts a client that has logged in. The first effect answers this request, unless the link is lost.
     *
     * @param wakeClient called from any thread when the link may have something new; it must not block
     */
    public Link connect(Connect request, Runnable wakeClient) {
        return links.connect(request, wakeClient);
    }

    /** From any thread: asks this node's replica for no client. The question runs on the engine's thread, and must be quick. */
    public <T> CompletableFuture<T> query(String virtualHost, Function<HostView, T> question) {
        return links.queries().ask(virtualHost, null, question);
    }

    /** The same for a question about all virtual hosts. Nothing checks who may see the answer. */
    public <T> CompletableFuture<T> survey(Function<Catalog, T> question) {
        return links.queries().ask(engine -> question.apply(engine.catalog()));
    }

    /** From any thread. */
    public CompletableFuture<Resources> resources() {
        return links.queries().ask(engine -> disk.resources());
    }

    /** From any thread: the time by which the engine's clock is steered. */
    public long wallMillis() {
        return time.wallMillis();
    }

    /** From any thread: the users and virtual hosts, as this node's replica has them. */
    public Directory directory() {
        return links.gate().directory();
    }

    /** From any thread: whether a client that only publishes may do so now. */
    public Admission admission() {
        return flow.admission(Flow.Role.PUBLISHER, false);
    }

    public long diskReserveBytes() {
        return settings.budgets().diskReserveBytes();
    }

    /** From any thread. */
    public long uptimeMillis() {
        return nowMillis();
    }

    public ActivityDesk activity() {
        return activity;
    }

    public BackupDesk backups() {
        return backups;
    }

    public int id() {
        return settings.nodeId();
    }

    /** From any thread, once it is ready: a positive number that no other cluster has. */
    public long identity() {
        return identity;
    }

    /** From any thread: whether that node took clients when this one last heard of it, a moment ago. */
    public boolean isServing(int node) {
        PeerMessage.Pulse pulse = view.pulses().get(node);
        return node == id() || (pulse != null && pulse.ready());
    }

    /** From any thread: tells the cluster where clients reach this node, now and in each later incarnation. */
    public CompletableFuture<?> announce(SortedMap<String, String> endpoints) {
        CompletableFuture<?> known = submitter.announce(endpoints);
        wake.run();
        return known;
    }

    /** From any thread: why it takes no clients now, or null if it does. */
    public @Nullable String whyNotReady() {
        return links.whyShut();
    }

    /** Does a turn of work, and returns whether there was any. After an exception the node can only be closed. */
    @Override
    public boolean step() {
        try {
            return step(journal.role(), nowMillis());
        } catch (RuntimeException e) {
            DamageException damage = damageBehind(e);
            if (damage == null || !journal.hasPeers()) {
                throw e;
            }
            submitter.abandon("the node is repairing its data");
            shard.repair(damage);
            return true;
        }
    }

    /** How long {@link #step} will have nothing to do, unless woken; {@link Long#MAX_VALUE} for ever. */
    public long idleMillis() {
        long nanos = idleNanos();
        return nanos == NEVER ? NEVER : (nanos + 999_999) / 1_000_000;
    }

    @Override
    public long idleNanos() {
        long now = nowMillis();
        Replica replica = shard.replica();
        long next = Math.min(disk.dueMillis(replica), Math.min(roster.nextPulseMillis(), submitter.resendMillis()));
        if (replica != null) {
            next = Math.min(next, replica.dueMillis());
        }
        long nanos = next == NEVER ? NEVER : TimeUnit.MILLISECONDS.toNanos(next - now);
        if (replica != null && mayApply(replica)) {
            nanos = Math.min(nanos, TimeUnit.MILLISECONDS.toNanos(sequencer.idleMillis(replica.engine(), now)));
            nanos = Math.min(nanos, submitter.lingerNanos());
        }
        return Math.max(0, nanos);
    }

    @Override
    public boolean isLightlyLoaded() {
        return submitter.isLightlyLoaded() && links.whyShut() == null;
    }

    /** From any thread: takes no more commands, and steps toward a last checkpoint. */
    public void beginStop() {
        links.stop();
        departure.begin();
        wake.run();
    }

    @Override
    public boolean isStopped() {
        return departure.isOver(shard.replica());
    }

    /** Closes the files. No background task may be running. */
    @Override
    public void close() {
        shard.close();
    }

    /** Completes when it first takes clients. */
    CompletableFuture<@Nullable Void> ready() {
        return ready;
    }

    /** From any thread: see {@link Sequencer#untilDueMillis}. */
    CompletableFuture<Long> untilDueMillis() {
        return links.queries().ask(sequencer::untilDueMillis);
    }

    Gate gate() {
        return links.gate();
    }

    /** From any thread. It completes once this node has applied all that was confirmed before now, unless it never will. */
    public CompletableFuture<Boolean> catchUp() {
        if (!links.hasPeers() || links.whyShut() != null) {
            return CompletableFuture.completedFuture(true);
        }
        CompletableFuture<Boolean> done = submitter.catchUp();
        wake.run();
        return done;
    }

    View view() {
        return view;
    }

    private boolean step(Role role, long now) {
        signals.rethrowFailure();
        roster.beginStep(role, now);
        sequencer.beginStep(role, now);
        readMail();
        if (shard.isLeftBehind()) {
            shard.replaceState();
        }
        Replica replica = shard.replica();
        disk.step(replica, roster, now);
        boolean worked = departure.step(role, replica, now);
        if (replica == null) {
            submitter.abandon("the node is catching up");
        } else if (mayApply(replica)) {
            worked |= advance(role, replica, now);
        }
        if (replica == null || sequencer.isStalled(now)) {
            departure.handOver(role, now);
        }
        links.setHasPeers(journal.hasPeers());
        worked |= links.queries().answer(replica == null ? null : replica.engine(), sequencer);
        worked |= activity.serve(replica);
        backups.serve(replica);
        worked |= shard.step(roster, disk, now);
        if (now >= roster.nextPulseMillis()) {
            pulse(role, now);
        }
        return worked;
    }

    /** Applies what is committed, and only then asks for more. A lone node's proposal is committed at once. */
    private boolean advance(Role role, Replica replica, long now) {
        long appliedIndex = replica.engine().appliedIndex();
        boolean worked = false;
        if (applyCommitted(replica, now)) {
            attend(role, replica, now);
            signals.setAwaitsCommits(role.leader() == settings.nodeId()
                    || links.hasClients()
                    || !submitter.isIdle()
                    || departure.isWanted());
            worked = submitter.step(role, replica.checkpointer().isFallingBehind(), now);
            if (mayApply(replica) && sequencer.step(role, replica.engine(), now)) {
                applyCommitted(replica, now);
                worked = true;
            }
        }
        if (!ready.isDone() && links.whyShut() == null) {
            identity = replica.engine().identity();
            ready.complete(null);
            pulse(role, now);
        }
        return worked || replica.engine().appliedIndex() > appliedIndex;
    }

    /** Applies a turn's worth of batches, and returns whether none is left. */
    private boolean applyCommitted(Replica replica, long now) {
        Engine engine = replica.engine();
        boolean drained = false;
        links.follow(engine);
        try {
            for (long left = settings.budgets().batchBytes(); left > 0 && !drained; ) {
                ByteBuffer bytes = journal.read(engine.appliedIndex() + 1);
                drained = bytes == null;
                if (bytes != null) {
                    int size = bytes.remaining();
                    long fromNanos = time.monotonicNanos();
                    long grownBytes = replica.apply(size == 0 ? null : sequencer.read(bytes, now), size, now);
                    links.follow(engine);
                    submitter.afterBatch(engine, grownBytes, time.monotonicNanos() - fromNanos);
                    disk.noteWritten(size);
                    left = replica.checkpointer().isBudgetSpent() ? 0 : left - Math.max(size, 256);
                }
            }
        } finally {
            links.handOverEffects();
        }
        return drained;
    }

    /** Keeps an incarnation for as long as this node is part of a working cluster, and no longer. */
    private void attend(Role role, Replica replica, long now) {
        if (!role.member()) {
            submitter.abandon("the node is not a voting member of a cluster");
        } else if (!roster.isInTouch()) {
            submitter.abandon("the node cannot reach a majority of the cluster");
        } else if (!submitter.hasIncarnation() && !departure.isUnderWay()) {
            submitter.register(replica.engine());
            if (!settings.skippedCommands().isEmpty()) {
                // Once a checkpoint covers them, the setting can go.
                replica.checkpointer().dueBy(now);
            }
        }
    }

    private boolean mayApply(Replica replica) {
        return !departure.isSaving() && !replica.checkpointer().isOverrun();
    }

    private void readMail() {
        for (Signals.Mail next = signals.nextMail(); next != null; next = signals.nextMail()) {
            if (next.message() instanceof PeerMessage.Pulse pulse) {
                roster.onPulse(next.from(), pulse);
            } else if (next.message() instanceof PeerMessage.Forward forward) {
                roster.onForward(next.from());
                sequencer.offer(forward);
            } else {
                shard.onMessage(next.from(), next.message());
            }
        }
    }

    private void pulse(Role role, long now) {
        Replica replica = shard.replica();
        PeerMessage.Pulse pulse = new PeerMessage.Pulse(
                replica == null ? 0 : replica.engine().appliedIndex(),
                submitter.hasIncarnation(),
                links.whyShut() == null,
                links.hasClients(),
                role.member(),
                replica == null,
                false,
                disk.percent(),
                Engine.FEATURE_LEVEL);
        view = new View(role, replica == null ? 0 : replica.engine().featureLevel(), roster.send(pulse, now));
    }

    private long nowMillis() {
        return TimeUnit.NANOSECONDS.toMillis(time.monotonicNanos() - startNanos);
    }

    /** The engine reports what it meets in a file as the failure of a command. */
    private static @Nullable DamageException damageBehind(RuntimeException failure) {
        Throwable cause = failure instanceof CommandFailedException ? failure.getCause() : failure;
        return cause instanceof DamageException damage ? damage : null;
    }
}
