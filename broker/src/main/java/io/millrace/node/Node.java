package io.millrace.node;

import io.millrace.engine.Engine;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Register;
import io.millrace.engine.command.Submission;
import io.millrace.engine.effect.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A broker without its sockets or threads. Whoever runs it calls {@link #step} from one thread at a time; front ends call {@link
 * #connect} from any.
 */
public final class Node implements Turns.Worker, AutoCloseable {
    /** After this much silence a tick follows the last commands, so that damage to them cannot pass for a torn write. */
    private static final long SEAL_MILLIS = 200;

    private static final long DISK_CHECK_MILLIS = 200;
    private static final double HARMLESS_FAN_OUT = 16;
    private static final long LIGHT_BATCH_BYTES = 2 << 10;
    private static final long NEVER = Long.MAX_VALUE;

    /** Commands on their way from a link to the journal. */
    record Post(Link link, List<Parcel> parcels, long bytes) {}

    private final Platform platform;
    private final NodeSettings settings;
    private final Runnable wake;
    private final Flow flow;
    private final ConcurrentLinkedQueue<Post> inbox = new ConcurrentLinkedQueue<>();
    private final AtomicLong lastClient;
    private final AtomicReference<@Nullable Throwable> backgroundFailure = new AtomicReference<>();
    private final Long2ObjectHashMap<Link> links = new Long2ObjectHashMap<>();
    private final List<Link> linksWithEffects = new ArrayList<>();
    private final Shard shard;
    private final SteeredClock clock;
    private final long incarnation;
    private long nextSequence;
    private long sealMillis = NEVER;
    private long freeDiskBytes;
    private long diskCheckMillis;
    private long bytesSinceDiskCheck;
    private long usualBatchBytes;

    /** By how much to shrink batches, because recent ones were copied into many queues. */
    private double fanOut = 1;

    private volatile boolean stopping;

    /**
     * Recovers the stored state.
     *
     * @param wake called from any thread when {@link #step} has something new to do
     */
    public Node(Platform platform, NodeSettings settings, Runnable wake) {
        this.platform = platform;
        this.settings = settings;
        this.wake = wake;
        this.flow = new Flow(settings.budgets());
        this.lastClient = new AtomicLong((settings.nodeId() - 1L) << 48);
        this.shard = new Shard(
                platform, settings, this::gather, task -> platform.background().execute(guarded(task)), wake);
        this.clock = new SteeredClock(platform.time(), shard.engine().timeMillis());
        this.incarnation = shard.engine().incarnationOf(settings.nodeId()) + 1;
    }

    /** Ends the clients of the last run and applies the settings. Call it once, before any step or client. */
    public void register() {
        long now = clock.nowMillis();
        checkDisk(now);
        List<Command> commands = List.of(new Register(Engine.FEATURE_LEVEL), settings.engine());
        submit(now, List.of(new Parcel(Parcel.NO_CLIENT, Parcel.NO_SESSION, commands)), 0);
        if (!settings.skippedCommands().isEmpty()) {
            // Once a checkpoint covers them, the setting can go.
            shard.checkpointer().dueBy(now);
        }
    }

    /**
     * Starts a client that has logged in. The first effect answers this request.
     *
     * @param wakeClient called from any thread when the link may have something new; it must not block
     */
    public Link connect(Connect request, Runnable wakeClient) {
        Link link = new Link(this, flow, lastClient.incrementAndGet(), wakeClient);
        link.submit(Parcel.NO_SESSION, request);
        link.flush();
        return link;
    }

    /** Does a turn of work, and returns whether there was any. After an exception the node can only be closed. */
    @Override
    public boolean step() {
        Throwable failure = backgroundFailure.get();
        if (failure instanceof Error error) {
            throw error;
        } else if (failure != null) {
            throw (RuntimeException) failure;
        }
        long now = clock.nowMillis();
        if (now >= diskCheckMillis || bytesSinceDiskCheck >= settings.budgets().batchBytes()) {
            checkDisk(now);
        }
        Checkpointer checkpointer = shard.checkpointer();
        boolean applied = !checkpointer.isOverrun() && applyBatch(now);
        if (stopping && !checkpointer.isEverythingSaved()) {
            checkpointer.dueBy(now);
        }
        boolean checkpointed = checkpointer.step(now, freeDiskBytes);
        if (checkpointed && shard.hasFilesToDelete()) {
            shard.deleteUnneededFiles();
        }
        return applied || checkpointed;
    }

    /** How long {@link #step} will have nothing to do, unless woken; {@link Long#MAX_VALUE} for ever. */
    @Override
    public long idleMillis() {
        long next = shard.checkpointer().dueMillis();
        if (!stopping && !shard.checkpointer().isOverrun()) {
            next = Math.min(next, Math.min(sealMillis, shard.engine().nextDueMillis()));
        }
        if (flow.isDiskLow() || shard.hasFilesToDelete()) {
            next = Math.min(next, diskCheckMillis);
        }
        // The clock may be running a tenth fast.
        return next == NEVER ? NEVER : Math.max(0, (long) Math.ceil((next - clock.nowMillis()) * 0.9));
    }

    /** Whether recent batches were of a few small commands, and so will the next be. */
    @Override
    public boolean isLightlyLoaded() {
        return usualBatchBytes < LIGHT_BATCH_BYTES && flow.queuedBytes() < 16 * LIGHT_BATCH_BYTES && !stopping;
    }

    /** From any thread: takes no more commands, and steps toward a last checkpoint. */
    public void beginStop() {
        stopping = true;
        wake.run();
    }

    /** On a disk with no room for a checkpoint it stops without one, since the journal has everything. */
    @Override
    public boolean isStopped() {
        Checkpointer checkpointer = shard.checkpointer();
        return stopping && inbox.isEmpty() && (checkpointer.isEverythingSaved() || checkpointer.isWaitingForRoom());
    }

    /** Closes the files. No background task may be running. */
    @Override
    public void close() {
        shard.close();
    }

    void post(Post post) {
        if (!stopping) {
            flow.addQueued(post.bytes());
            inbox.add(post);
            wake.run();
        }
    }

    void readBodies(Runnable task) {
        platform.bodyReads().execute(guarded(task));
    }

    private boolean applyBatch(long now) {
        if (inbox.isEmpty()) {
            if (stopping || now < Math.min(sealMillis, shard.engine().nextDueMillis())) {
                return false;
            }
            sealMillis = NEVER;
            shard.propose(now, List.of(), 0);
        } else {
            applyPosts(now);
        }
        for (Link link : linksWithEffects) {
            link.outbox().handOver();
            link.wake();
        }
        linksWithEffects.clear();
        return true;
    }

    private void applyPosts(long now) {
        List<Post> posts = new ArrayList<>();
        List<Parcel> parcels = new ArrayList<>();
        long bytes = 0;
        while (bytes * fanOut < settings.budgets().batchBytes() && !inbox.isEmpty()) {
            Post post = inbox.remove();
            links.put(post.link().client(), post.link());
            posts.add(post);
            parcels.addAll(post.parcels());
            bytes += post.bytes();
        }
        long unsavedBytes = shard.unsavedBytes();
        submit(now, parcels, bytes);
        fanOut = Math.max(
                Math.max(1, fanOut * 0.95), (shard.unsavedBytes() - unsavedBytes) / (HARMLESS_FAN_OUT * bytes));
        posts.forEach(post -> post.link().applied(post.bytes()));
        flow.addQueued(-bytes);
        bytesSinceDiskCheck += bytes;
        usualBatchBytes += (bytes - usualBatchBytes) / 64;
    }

    private void submit(long now, List<Parcel> parcels, long bytes) {
        shard.propose(now, List.of(new Submission(settings.nodeId(), incarnation, nextSequence++, parcels)), bytes);
        sealMillis = now + SEAL_MILLIS;
    }

    private void gather(long client, Effect effect) {
        Link link = effect instanceof Effect.Disconnected ? links.remove(client) : links.get(client);
        if (link != null && link.outbox().gather(effect)) {
            linksWithEffects.add(link);
        }
    }

    private void checkDisk(long now) {
        shard.deleteUnneededFiles();
        freeDiskBytes = platform.disk().freeBytes();
        // Without room for a checkpoint, further messages would pile up in memory.
        flow.setFreeDiskBytes(
                shard.checkpointer().isWaitingForRoom()
                        ? Math.min(freeDiskBytes, settings.budgets().diskReserveBytes() / 2 - 1)
                        : freeDiskBytes);
        diskCheckMillis = now + DISK_CHECK_MILLIS;
        bytesSinceDiskCheck = 0;
        if (flow.isDiskLow() && !shard.checkpointer().isEverythingSaved()) {
            // Only a checkpoint frees what consumers have taken.
            shard.checkpointer().dueBy(now + settings.budgets().checkpointMillis() / 5);
        }
    }

    private Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | VirtualMachineError | LinkageError e) {
                backgroundFailure.compareAndSet(null, e);
                wake.run();
            }
        };
    }
}
