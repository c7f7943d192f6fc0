package io.millrace.node;

import io.millrace.codec.Encoder;
import io.millrace.engine.command.Call;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.CommitAcross;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.Disconnect;
import io.millrace.engine.command.FailSession;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.GrantWindow;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.SetCredit;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.SettleRun;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.HostView;
import io.millrace.message.Body;
import io.millrace.node.access.Guard;
import io.millrace.node.access.Rights;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's way to the engine and back: all that a front end needs of a node. One thread uses it, and calls {@link
 * #flush} after each spell of work. Effects are pulled, so those for a socket without room wait here, and the engine
 * soon stops delivering to it.
 */
public final class Link {
    private static final int COMMAND_BYTES = 64;
    private static final long FLOOD_BYTES = 8 << 10;
    private static final long MAX_QUEUED_BYTES = 1 << 20;
    private static final long MAX_UNREAD_ANSWER_BYTES = 4 << 20;
    private static final long MAX_EARNED_BYTES = 64 << 20;

    private final Links links;
    private final Flow flow;
    private final long client;
    private final long incarnation;
    private final String virtualHost;
    private final Guard guard;
    private final Runnable wake;
    private final Outbox outbox;
    private final Pace pace = new Pace();
    private final BodyStream bodies;
    private final AtomicLong queuedBytes = new AtomicLong();
    private final ArrayDeque<Effect> effects = new ArrayDeque<>();
    private List<Parcel> parcels = new ArrayList<>(2);
    private @Nullable Parcel openParcel;
    private long parcelBytes;
    private long polledBytes;

    /** The weight of the effect whose body is being sent. It is counted as gone only once it is. */
    private int sendingBytes;

    private int sendingWindowBytes;
    private @Nullable Body sendingLargeBody;
    private long windowBytes;
    private long reservedBytes;
    private long transactionBytes;
    private long polledAnswerBytes;
    private boolean consumes;

    /** What its deliveries entitle it to publish while the disk is nearly full. */
    private long earnedBytes;

    private volatile boolean awaitsJournal;
    private volatile @Nullable String lostBecause;
    private volatile boolean disconnected;
    private boolean closed;

    Link(Links links, Flow flow, long client, long incarnation, Connect request, Runnable wake) {
        this.virtualHost = request.virtualHost();
        this.guard = new Guard(links.gate(), request);
        this.links = links;
        this.incarnation = incarnation;
        this.flow = flow;
        this.client = client;
        this.wake = wake;
        this.outbox = new Outbox(flow);
        this.bodies = new BodyStream(links.bodyReads(this), wake);
        flow.countLinks(1);
    }

    /** One that the client has no right to comes back as a refusal, in its turn. */
    public void submit(int session, Command asked) {
        if (disconnected) {
            return;
        }
        Command command = guard.pass(session, asked);
        if (!consumes && (command instanceof Consume || command instanceof Get)) {
            consumes = true;
            grantWindow();
        }
        if (openParcel == null || openParcel.session() != session) {
            openParcel = new Parcel(client, session, new ArrayList<>());
            parcels.add(openParcel);
        }
        openParcel.commands().add(command);
        long weight = weight(command);
        parcelBytes += weight;
        if (command instanceof Publish
                || command instanceof Commit
                || command instanceof CommitAcross
                || command instanceof Call) {
            earnedBytes = Math.max(0, earnedBytes - weight);
        }
    }

    /** Hands the submitted commands to the node, with leave for as many deliveries as have been taken. */
    public void flush() {
        if (guard.awaitsReview()) {
            guard.review().forEach((session, refusal) -> submit(session, new FailSession(refusal, null)));
        }
        if (polledBytes > 0 && !closed) {
            outbox.addHeld(-polledBytes);
            polledBytes = 0;
        }
        if (consumes) {
            grantWindow();
        }
        if (!parcels.isEmpty()) {
            queuedBytes.addAndGet(parcelBytes);
            links.post(new Post(this, parcels, parcelBytes));
            parcels = new ArrayList<>(2);
            openParcel = null;
            parcelBytes = 0;
        }
    }

    /** The next effect, if there is one. If it carries a message, take all of its body before the next. */
    public @Nullable Effect poll() {
        if (effects.isEmpty()) {
            outbox.takeAll(effects);
        }
        Effect effect = effects.poll();
        if (effect != null) {
            sendingBytes = Outbox.weight(effect);
            sendingLargeBody = Outbox.largeBody(effect);
            sendingWindowBytes = effect instanceof Effect.Delivery delivery
                    ? delivery.message().weight()
                    : 0;
            earnedBytes = Math.min(MAX_EARNED_BYTES, earnedBytes + 2L * sendingWindowBytes);
            polledAnswerBytes += Outbox.weightAsAnswer(effect);
            if (effect instanceof Effect.Carrier carrier) {
                bodies.start(carrier.message().body());
            } else if (effect instanceof Effect.ConsumerCancelled cancelled) {
                guard.forget(cancelled.session(), cancelled.tag());
            }
            countIfSent();
        }
        return effect;
    }

    /** From any thread: what the client may do now, for a front end that refuses early, or acts outside the engine. */
    public Rights rights() {
        return guard.rights();
    }

    public boolean hasBody() {
        return bodies.hasMore();
    }

    /** The next part of the last effect's body, over an array; or null while it is being read, and then a wake-up follows. */
    public @Nullable ByteBuffer pollBody() {
        ByteBuffer part = bodies.next(effects, flow.windowBytes());
        countIfSent();
        return part;
    }

    /**
     * Why the node has given this client up, or null. The front end then sends the effects that it can, and closes. The
     * client cannot know what became of its last commands.
     */
    public @Nullable String lostBecause() {
        return lostBecause;
    }

    /** Whether to stop reading from this client until its commands, or its answers, have moved on. */
    public boolean isCongested() {
        if (isAheadOfJournal()) {
            awaitsJournal = true;
            // Asked again, since the node may have caught up before it could see the flag.
            if (isAheadOfJournal()) {
                return true;
            }
        }
        return outbox.answerBytes() - polledAnswerBytes > MAX_UNREAD_ANSWER_BYTES;
    }

    /** Unless the answer is {@link Admission#OPEN}, a wake-up follows when it may have changed. */
    public Admission admission() {
        Flow.Role role = earnedBytes > 0 ? Flow.Role.WORKER : consumes ? Flow.Role.CONSUMER : Flow.Role.PUBLISHER;
        boolean isModest = queuedBytes.get() + parcelBytes <= FLOOD_BYTES;
        if (flow.admission(role, isModest) == Admission.OPEN) {
            return Admission.OPEN;
        }
        flow.await(wake);
        return flow.admission(role, isModest);
    }

    /** Asks for memory in which to gather a large message. After a no, a wake-up follows. */
    public boolean reserve(long bytes, boolean urgent) {
        if (!flow.reserve(bytes, urgent)) {
            flow.await(wake);
            if (!flow.reserve(bytes, urgent)) {
                return false;
            }
        }
        reservedBytes += bytes;
        return true;
    }

    /** Gives reserved memory back, after submitting whatever now holds it. */
    public void release(long bytes) {
        if (bytes > 0) {
            flush();
            reservedBytes -= bytes;
            flow.release(bytes);
        }
    }

    /** Asks for memory in which to keep a transaction until its commit. Waiting for it would be in vain. */
    public boolean growTransaction(long bytes) {
        boolean granted = flow.addToTransactions(bytes);
        transactionBytes += granted ? bytes : 0;
        return granted;
    }

    /** Gives a transaction's memory back, after submitting whatever now holds it. */
    public void endTransaction(long bytes) {
        if (bytes > 0) {
            flush();
            growTransaction(-bytes);
        }
    }

    /** Whether publishers are blocked for want of memory, while more than a usual share of it waits for this client. */
    public boolean isHoldingOthersUp() {
        return flow.isMemoryLow() && outbox.heldBytes() > flow.windowBytes();
    }

    /** From any thread: the time by which the engine's clock is steered. */
    public long wallMillis() {
        return links.wallMillis();
    }

    /** From any thread: how much one answer may read from logs now. It is 0 while others' answers fill the memory. */
    public long readBudget() {
        return flow.readBudget();
    }

    /** From any thread: counts an answer against that memory, until the result is run. */
    public Runnable holdForSending(long bytes) {
        flow.addOutbound(bytes);
        return () -> flow.addOutbound(-bytes);
    }

    /** Ends the client in the engine. The last effect will be {@link Effect.Disconnected}. */
    public void disconnect() {
        submit(Parcel.NO_SESSION, new Disconnect());
        disconnected = true;
        flush();
    }

    /** Disconnects, and drops the effects that are left. */
    public void close() {
        if (!closed) {
            disconnect();
            closed = true;
            release(reservedBytes);
            endTransaction(transactionBytes);
            flow.forget(wake);
            flow.countLinks(-1);
            outbox.close(effects);
            releaseLargeBody();
            bodies.close(List.copyOf(effects));
            effects.clear();
        }
    }

    /** From any thread. The future completes on the engine's. */
    public <T> CompletableFuture<T> query(Function<HostView, T> question) {
        return links.queries().ask(virtualHost, this, host -> question.apply(guard.narrow(host)));
    }

    /** The future completes on the thread that reads. */
    public <T> CompletableFuture<T> read(boolean isOld, Supplier<T> reading) {
        CompletableFuture<T> result = new CompletableFuture<>();
        (isOld ? links.oldReads(this) : links.bodyReads(this)).execute(() -> Queries.complete(result, reading));
        return result;
    }

    /** Whether another node may have confirmed what this one has yet to apply. */
    boolean mayLag() {
        return links.hasPeers();
    }

    /** A few bytes of a request may stand for many of a command, and all that is flushed together may make one batch. */
    boolean canTake(long bytes) {
        return parcelBytes + bytes <= flow.maxPostBytes();
    }

    boolean hasUnflushed() {
        return !parcels.isEmpty();
    }

    long client() {
        return client;
    }

    Principal principal() {
        return guard.principal();
    }

    long incarnation() {
        return incarnation;
    }

    boolean hasAskedToDisconnect() {
        return disconnected;
    }

    void lose(String why) {
        lostBecause = why;
        wake();
    }

    /** For the node's thread. Only {@link #applied} makes it false again. */
    boolean isFlooding() {
        return queuedBytes.get() > FLOOD_BYTES;
    }

    /** For the node's thread. */
    Pace pace() {
        return pace;
    }

    Outbox outbox() {
        return outbox;
    }

    void wake() {
        wake.run();
    }

    /** For the node's thread: these bytes of commands are applied. */
    void applied(long bytes) {
        queuedBytes.addAndGet(-bytes);
        if (awaitsJournal) {
            awaitsJournal = false;
            wake();
        }
    }

    private void grantWindow() {
        long wanted = flow.windowBytes();
        if (windowBytes < wanted / 2) {
            submit(Parcel.NO_SESSION, new GrantWindow(wanted - windowBytes));
            windowBytes = wanted;
        }
    }

    private boolean isAheadOfJournal() {
        return queuedBytes.get() + parcelBytes > MAX_QUEUED_BYTES;
    }

    private void countIfSent() {
        if (!bodies.hasMore()) {
            polledBytes += sendingBytes;
            windowBytes -= sendingWindowBytes;
            sendingBytes = 0;
            sendingWindowBytes = 0;
            releaseLargeBody();
        }
    }

    private void releaseLargeBody() {
        outbox.release(sendingLargeBody);
        sendingLargeBody = null;
    }

    private static long weight(Command command) {
        if (command instanceof Publish publish) {
            return publish.message().weight();
        }
        if (command instanceof Call call) {
            return COMMAND_BYTES + call.request().weight();
        }
        if (command instanceof CommitAcross across) {
            return weight(across.commit())
                    + (long) COMMAND_BYTES * across.settlements().size();
        }
        if (command instanceof Commit commit) {
            return COMMAND_BYTES
                    + commit.publishes().stream().mapToLong(Link::weight).sum();
        }
        if (command instanceof Settle
                || command instanceof SetCredit
                || (command instanceof SettleRun run && run.notes().entries().isEmpty())
                || command instanceof GrantWindow) {
            return COMMAND_BYTES;
        }
        // The rest are rare, and their arguments may be large.
        Encoder encoded = new Encoder();
        command.write(encoded);
        return (long) COMMAND_BYTES + encoded.size();
    }
}
