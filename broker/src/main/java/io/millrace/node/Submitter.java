package io.millrace.node;

import io.millrace.engine.Engine;
import io.millrace.engine.Origin;
import io.millrace.engine.command.Announce;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Register;
import io.millrace.engine.command.Submission;
import io.millrace.journal.Journal;
import io.millrace.journal.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node as an origin of commands. It registers an incarnation, and then has one submission under way at a time, which
 * it sends to the leader again until it sees it applied. What clients send meanwhile makes up the next.
 */
final class Submitter {
    private static final Logger LOG = LoggerFactory.getLogger(Submitter.class);

    private static final long RESEND_MILLIS = 250;
    private static final long RESEND_BYTES_PER_MILLI = 4 << 10;
    private static final double HARMLESS_FAN_OUT = 16;
    private static final long LIGHT_BYTES = 2 << 10;

    /** In a cluster a turn holds no sync, so there is less to gain by taking it on a thread of its own. */
    private static final long LIGHT_REPLICATED_BYTES = 64 << 10;

    private record Pending(PeerMessage.Forward forward, List<Post> posts) {}

    private record Announcement(SortedMap<String, String> endpoints, CompletableFuture<@Nullable Void> known) {}

    private final NodeSettings settings;
    private final Links links;
    private final Journal journal;
    private final Sequencer sequencer;
    private final RandomGenerator random;
    private final Linger linger;

    /** Those who wait for the next submission to be applied, and those who wait for the pending one. */
    private final ConcurrentLinkedQueue<CompletableFuture<Boolean>> awaitingNext = new ConcurrentLinkedQueue<>();

    private final List<CompletableFuture<Boolean>> awaitingPending = new ArrayList<>();

    private volatile @Nullable Announcement announcement;

    /** The last that this incarnation has submitted. */
    private @Nullable Announcement announced;

    /** 0 while it has none. */
    private long incarnation;

    private long nextSequence;
    private @Nullable Pending pending;
    private long sentInEpoch;
    private long resendMillis = Long.MAX_VALUE;
    private long usualBytes;

    /** By how much to shrink submissions, because recent ones were copied into many queues. */
    private double fanOut = 1;

    Submitter(NodeSettings settings, Links links, Journal journal, Sequencer sequencer, Platform platform) {
        this.settings = settings;
        this.links = links;
        this.journal = journal;
        this.sequencer = sequencer;
        this.random = platform.random();
        this.linger = new Linger(platform.time());
    }

    boolean hasIncarnation() {
        return incarnation != 0;
    }

    /** Whether all that clients have sent is applied. */
    boolean isIdle() {
        return pending == null && !links.hasPosts();
    }

    /** Whether recent submissions were of a few small commands, and so will the next be. */
    boolean isLightlyLoaded() {
        long light = journal.hasPeers() ? LIGHT_REPLICATED_BYTES : LIGHT_BYTES;
        return usualBytes < light && links.queuedBytes() < 16 * light;
    }

    /** How long it goes on holding commands back; {@link Long#MAX_VALUE} if it does not. */
    long lingerNanos() {
        return linger.remainingNanos();
    }

    long resendMillis() {
        return resendMillis;
    }

    /**
     * Ends the clients of the last incarnation and applies the settings. That one's own registration may yet be on its way,
     * under the same count, and chance in the low bits keeps it from passing for this one.
     */
    void register(Engine engine) {
        Origin origin = engine.origin(settings.nodeId());
        long count = origin == null ? 0 : origin.incarnation() >>> Integer.SIZE;
        incarnation = (count + 1) << Integer.SIZE | Integer.toUnsignedLong(random.nextInt());
        nextSequence = 0;
        announced = null;
        List<Command> commands = List.of(new Register(Engine.FEATURE_LEVEL), settings.engine());
        submit(List.of(new Parcel(Parcel.NO_CLIENT, Parcel.NO_SESSION, commands)), List.of(), 0);
    }

    /** From any thread. */
    CompletableFuture<?> announce(SortedMap<String, String> endpoints) {
        Announcement next = new Announcement(endpoints, new CompletableFuture<>());
        announcement = next;
        return next.known();
    }

    /** From any thread. Many who wait share one submission, which is empty if no client has a command. */
    CompletableFuture<Boolean> catchUp() {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        awaitingNext.add(done);
        return done;
    }

    /** Ends the incarnation now, so that its clients' deliveries need not wait for its silence. */
    void retire() {
        begin(new Pending(
                new PeerMessage.Forward(Submission.retiring(settings.nodeId(), incarnation, true), 0), List.of()));
    }

    /** Gives up the incarnation and its clients. */
    void abandon(String why) {
        if (incarnation != 0 && links.whyShut() == null) {
            LOG.warn("Closing all clients: {}", why);
        }
        incarnation = 0;
        links.shut(why);
        linger.cancel();
        finish(0);
    }

    /**
     * Returns whether it did anything.
     *
     * @param holdsBackFloods only the clients that have little queued go on
     */
    boolean step(Role role, boolean holdsBackFloods, long nowMillis) {
        Announcement wanted = announcement;
        if (wanted != null && !wanted.equals(announced) && pending == null && hasIncarnation()) {
            announced = wanted;
            submit(
                    List.of(new Parcel(Parcel.NO_CLIENT, Parcel.NO_SESSION, List.of(new Announce(wanted.endpoints())))),
                    List.of(),
                    64);
        }
        boolean took = pending == null
                && links.hasPosts()
                && linger.mayStart(links.queuedBytes())
                && submitPosts(holdsBackFloods);
        if (pending == null && hasIncarnation() && (holdsBackFloods || !links.hasPosts()) && !awaitingNext.isEmpty()) {
            submit(List.of(), List.of(), 64);
        }
        if (pending == null || (sentInEpoch == role.epoch() && nowMillis < resendMillis)) {
            return took;
        }
        sentInEpoch = role.epoch();
        resendMillis = Long.MAX_VALUE;
        if (role.leader() == settings.nodeId()) {
            sequencer.offer(pending.forward());
        } else if (role.leader() != Role.NO_LEADER) {
            journal.send(role.leader(), pending.forward().encode());
            resendMillis = nowMillis + RESEND_MILLIS + pending.forward().bytes() / RESEND_BYTES_PER_MILLI;
        }
        return true;
    }

    /** The batch has grown the unsaved state by these bytes, and taken the engine this long. */
    void afterBatch(Engine engine, long grownBytes, long nanos) {
        Origin origin = engine.origin(settings.nodeId());
        if (incarnation == 0 || origin == null || origin.incarnation() < incarnation) {
            return;
        }
        if (origin.incarnation() > incarnation || !origin.isLive()) {
            abandon("the cluster had stopped hearing from this node");
        } else if (pending != null && origin.isPast(pending.forward().submission())) {
            int bytes = pending.forward().bytes();
            if (nextSequence == 1) {
                links.open(incarnation);
            } else {
                fanOut = Math.max(Math.max(1, fanOut * 0.95), grownBytes / (HARMLESS_FAN_OUT * bytes));
                usualBytes += (bytes - usualBytes) / 64;
                if (journal.hasPeers()) {
                    linger.onRoundEnd(links.queuedBytes());
                }
            }
            if (announced != null) {
                announced.known().complete(null);
            }
            finish(nanos);
        }
    }

    /** Returns false if all that waits is held back. */
    private boolean submitPosts(boolean holdsBackFloods) {
        List<Post> posts = links.take(settings.budgets().batchBytes() / fanOut, holdsBackFloods);
        List<Parcel> parcels = new ArrayList<>();
        long bytes = 0;
        for (Post post : posts) {
            parcels.addAll(post.parcels());
            bytes += post.bytes();
        }
        if (!posts.isEmpty()) {
            submit(parcels, posts, Math.toIntExact(bytes));
        }
        return !posts.isEmpty() || !holdsBackFloods;
    }

    private void submit(List<Parcel> parcels, List<Post> posts, int bytes) {
        Submission submission = new Submission(settings.nodeId(), incarnation, nextSequence++, parcels);
        begin(new Pending(new PeerMessage.Forward(submission, bytes), posts));
    }

    private void begin(Pending next) {
        for (CompletableFuture<Boolean> each = awaitingNext.poll(); each != null; each = awaitingNext.poll()) {
            awaitingPending.add(each);
        }
        pending = next;
        resendMillis = 0;
    }

    private void finish(long nanos) {
        if (pending != null) {
            links.finish(pending.posts(), nanos);
        }
        if (!awaitingPending.isEmpty()) {
            awaitingPending.forEach(each -> each.complete(true));
            awaitingPending.clear();
        }
        pending = null;
        resendMillis = Long.MAX_VALUE;
    }
}
