package io.millrace.node;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.Engine;
import io.millrace.engine.Origin;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Submission;
import io.millrace.journal.Journal;
import io.millrace.journal.Role;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The leader's work: it makes batches of the nodes' submissions, stamps them with the time, writes a tick when a timer is
 * due, and retires the nodes that have fallen silent.
 */
final class Sequencer {
    /** After this much silence a tick follows the last commands, so that damage to them cannot pass for a torn write. */
    private static final long SEAL_MILLIS = 200;

    /** A leader whose own disk takes this long over a batch holds everybody up. */
    private static final long STALL_MILLIS = 2_000;

    private static final long NEVER = Long.MAX_VALUE;

    /** A batch on its way, which need not be decoded when it comes back. */
    private record Proposal(Batch batch, ByteBuffer bytes, long index, long sinceMillis) {}

    private final int self;
    private final Journal journal;
    private final Roster roster;
    private final SteeredClock clock;
    private final long maxBytes;

    /** By node, in the order of their arrival. */
    private final Map<Integer, PeerMessage.Forward> waiting = new LinkedHashMap<>();

    private final Encoder reused = new Encoder();

    private @Nullable Proposal proposal;
    private long epoch;
    private boolean leads;
    private long sealMillis = NEVER;

    Sequencer(NodeSettings settings, Journal journal, Roster roster, TimeSource time) {
        this.self = settings.nodeId();
        this.maxBytes = 2L * settings.budgets().batchBytes();
        this.journal = journal;
        this.roster = roster;
        this.clock = new SteeredClock(time);
    }

    /** Takes a node's submission, in place of its last. A follower may hear of a new leader before that does. */
    void offer(PeerMessage.Forward forward) {
        waiting.put(forward.submission().node(), forward);
    }

    void beginStep(Role role, long nowMillis) {
        leads = role.leader() == self && role.member();
        if (role.epoch() != epoch) {
            epoch = role.epoch();
            proposal = null;
            sealMillis = nowMillis + SEAL_MILLIS;
        }
        if (role.leader() != self && role.leader() != Role.NO_LEADER) {
            waiting.clear();
        }
    }

    /** Decodes a committed batch. */
    Batch read(ByteBuffer bytes, long nowMillis) {
        Batch batch;
        if (proposal != null && proposal.bytes().equals(bytes)) {
            batch = proposal.batch();
            proposal = null;
        } else {
            batch = Batch.read(new Decoder(bytes));
        }
        sealMillis = batch.submissions().isEmpty() ? NEVER : nowMillis + SEAL_MILLIS;
        return batch;
    }

    /**
     * Proposes the next batch if there is cause, once the engine has applied the last. What arrives during one round of
     * writing thus shares the next.
     */
    boolean step(Role role, Engine engine, long nowMillis) {
        // Also on a follower, which must be ready to go on from there.
        long timeMillis = clock.nowMillis(engine.timeMillis());
        if (!leads || proposal != null) {
            return false;
        }
        List<Submission> submissions = new ArrayList<>();
        for (Origin origin : engine.origins()) {
            boolean member = role.voters().contains(origin.node());
            if (member ? origin.isLive() && roster.isSilent(origin.node()) : origin.isMember()) {
                submissions.add(Submission.retiring(origin.node(), origin.incarnation(), member));
            }
        }
        long bytes = takeWaiting(role, engine, submissions);
        if (submissions.isEmpty() && nowMillis < sealMillis && timeMillis < engine.nextDueMillis()) {
            return false;
        }
        Batch batch = new Batch(timeMillis, engine.appliedIndex(), engine.digest(), submissions);
        Encoder out = encoderFor(bytes);
        batch.write(out);
        proposal = new Proposal(batch, out.view(), engine.appliedIndex() + 1, nowMillis);
        journal.propose(out.view());
        return true;
    }

    /** The time that a batch would have now. */
    long timeMillis(Engine engine) {
        return clock.nowMillis(engine.timeMillis());
    }

    /** Whether another node has applied the batch that this one still waits for. */
    boolean isStalled(long nowMillis) {
        return proposal != null
                && nowMillis - proposal.sinceMillis() > STALL_MILLIS
                && roster.hasAnyReached(proposal.index());
    }

    /** How long until the first timer is due, if it is not yet; {@link Long#MAX_VALUE} if there is none. */
    long untilDueMillis(Engine engine) {
        long dueMillis = engine.nextDueMillis();
        return dueMillis == NEVER ? NEVER : dueMillis - clock.nowMillis(engine.timeMillis());
    }

    /** How long until it has a tick to write; {@link Long#MAX_VALUE} for ever. */
    long idleMillis(Engine engine, long nowMillis) {
        if (!leads || proposal != null) {
            return NEVER;
        }
        long byClock = untilDueMillis(engine);
        // The clock may be running a tenth fast.
        long untilDue = byClock == NEVER ? NEVER : (long) Math.ceil(byClock * 0.9);
        return Math.min(untilDue, sealMillis == NEVER ? NEVER : sealMillis - nowMillis);
    }

    /** No timer runs in a batch that ends an incarnation, so clients' commands wait for the next. */
    private long takeWaiting(Role role, Engine engine, List<Submission> into) {
        boolean onlyEndings = !into.isEmpty();
        for (PeerMessage.Forward forward : waiting.values()) {
            onlyEndings |= forward.submission().endsAnIncarnation() && isDue(forward.submission(), role, engine);
        }
        long bytes = 0;
        for (Iterator<PeerMessage.Forward> all = waiting.values().iterator(); all.hasNext() && bytes < maxBytes; ) {
            PeerMessage.Forward forward = all.next();
            if (!isDue(forward.submission(), role, engine)) {
                all.remove();
            } else if (!onlyEndings || forward.submission().endsAnIncarnation()) {
                all.remove();
                into.add(forward.submission());
                bytes += forward.bytes();
            }
        }
        return bytes;
    }

    /** Only a replicated journal keeps a proposal's bytes once they have been read back. */
    private Encoder encoderFor(long bytes) {
        if (journal.hasPeers() || bytes > maxBytes) {
            return new Encoder(Math.toIntExact(64 + bytes));
        }
        reused.clear();
        return reused;
    }

    private static boolean isDue(Submission submission, Role role, Engine engine) {
        Origin origin = engine.origin(submission.node());
        return role.voters().contains(submission.node()) && (origin == null || !origin.isPast(submission));
    }
}
