package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.HostView;
import io.millrace.node.Link;
import io.millrace.node.browse.Browser;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.Long2ObjectHashMap;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** What the sessions and links of one open connection share. */
final class Conversation {
    /** A client that pipelines more requests waits for their answers. Publishes are bounded by credit instead. */
    private static final int MAX_UNANSWERED = 256;

    private final Amqp10Server server;
    private final Amqp10Connection connection;
    private final Open opening;
    private final boolean isServiceBus;
    private final Link link;
    private final Codec codec;
    private final FrameWriter out;
    private final Intake intake;
    private final Backlog backlog;
    private final Transactions transactions;

    /** By the client's channel. */
    private final Int2ObjectHashMap<AmqpSession> sessions = new Int2ObjectHashMap<>();

    private final BitSet ownChannels = new BitSet();

    /** By their sessions in the engine, whose numbers are never used again. */
    private final Int2ObjectHashMap<Endpoint> endpoints = new Int2ObjectHashMap<>();

    private final Long2ObjectHashMap<CompletableFuture<Reply>> calls = new Long2ObjectHashMap<>();

    /** Links that have messages of their own to send, once the socket takes more. */
    private final Set<Outgoing> awaitingRoom = new LinkedHashSet<>();

    private CompletableFuture<?> lastBrowse = Endpoint.done();
    private long lastTicket;
    private int lastNumber;
    private int linkCount;
    private int unanswered;

    /** Who takes the body of the last effect, if anybody. */
    private @Nullable Receiver bodyTaker;

    /** Settlements of consecutive leases become one command. */
    private @Nullable Settlement run;

    Conversation(
            Amqp10Server server, Amqp10Connection connection, Open opening, Link link, Codec codec, FrameWriter out) {
        this.server = server;
        this.connection = connection;
        this.opening = opening;
        this.isServiceBus = ServiceBus.isClient(opening);
        this.link = link;
        this.codec = codec;
        this.out = out;
        this.intake = new Intake(link);
        this.backlog = new Backlog(link, connection::wake);
        this.transactions = new Transactions(link, server.settings().maxTransactionBytes());
    }

    Amqp10Settings settings() {
        return server.settings();
    }

    @Nullable
    Endpoint endpoint(int number) {
        return endpoints.get(number);
    }

    boolean isServiceBus() {
        return isServiceBus;
    }

    int nodeId() {
        return server.node().id();
    }

    Amqp10Connection connection() {
        return connection;
    }

    Open opening() {
        return opening;
    }

    Link link() {
        return link;
    }

    Codec codec() {
        return codec;
    }

    FrameWriter out() {
        return out;
    }

    Intake intake() {
        return intake;
    }

    Backlog backlog() {
        return backlog;
    }

    Transactions transactions() {
        return transactions;
    }

    /** Returns false if the frame has to wait. A transfer's payload starts at {@code payloadAt}. */
    boolean onFrame(int channel, Performative performative, byte[] frame, int payloadAt) {
        AmqpSession session = sessions.get(channel);
        if (performative instanceof Begin begin && session == null) {
            begin(channel, begin);
        } else if (session == null) {
            throw Condition.ILLEGAL_STATE.because("channel " + channel + " has no session");
        } else if (performative instanceof Transfer transfer) {
            return session.onTransfer(transfer, frame, payloadAt);
        } else if (performative instanceof Disposition disposition) {
            return session.onDisposition(disposition);
        } else if (performative instanceof End) {
            sessions.remove(channel);
            session.onEnd(() -> ownChannels.clear(session.channel()));
        } else {
            session.onFrame(performative);
        }
        return true;
    }

    void onEffect(Effect effect) {
        bodyTaker = null;
        Endpoint endpoint = endpoints.get(effect.session());
        if (endpoint instanceof Receiver receiver && effect instanceof Effect.Delivery delivery) {
            bodyTaker = receiver.onDelivery(delivery) ? receiver : null;
        } else if (endpoint != null) {
            endpoint.onEffect(effect);
        }
    }

    /** Sends a part of the last effect's body, and returns false if none is ready. */
    boolean sendBodyPart() {
        ByteBuffer part = link.pollBody();
        if (part != null && bodyTaker != null) {
            bodyTaker.onBodyPart(part, !link.hasBody());
        }
        return part != null;
    }

    boolean isCongested() {
        // A full backlog keeps the answers back, and only a later frame of the client's can empty it.
        return (unanswered >= MAX_UNANSWERED && backlog.hasRoom()) || link.isCongested();
    }

    void countUnanswered(int change) {
        unanswered += change;
    }

    /** Counts the links that the client has attached and not detached. */
    void countLinks(int change) {
        linkCount += change;
        if (linkCount > settings().maxChannels()) {
            throw Condition.LIMIT_EXCEEDED.because(
                    "a connection may have " + settings().maxChannels() + " links");
        }
    }

    /** Returns the number of its session in the engine. */
    int register(Endpoint endpoint) {
        lastNumber = Math.incrementExact(lastNumber);
        endpoints.put(lastNumber, endpoint);
        return lastNumber;
    }

    void forget(int number) {
        endpoints.remove(number);
    }

    void submit(int session, Command command) {
        submitRun();
        link.submit(session, command);
    }

    void settle(int session, long lease, Verdict verdict) {
        if (run == null || !run.extend(session, lease, verdict)) {
            submitRun();
            run = new Settlement(session, lease, verdict);
        }
    }

    /** Asks this node's replica, which has at least what led to the effects so far. */
    <T> CompletableFuture<T> query(Function<HostView, T> question) {
        return connection.onLoop(link.query(question));
    }

    /** One look into a queue runs at a time for the whole connection, which bounds what its looks hold in memory. */
    <T> CompletableFuture<T> browse(String queue, Function<Browser, CompletableFuture<T>> look) {
        CompletableFuture<T> result =
                lastBrowse.thenCompose(before -> connection.onLoop(look.apply(new Browser(link, queue))));
        lastBrowse = result.handle((found, failure) -> true);
        return result;
    }

    @SuppressWarnings("unchecked") // The engine answers each request with the type that it names.
    <R extends Reply> CompletableFuture<R> call(Request<R> request) {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        calls.put(++lastTicket, reply);
        submit(Parcel.NO_SESSION, new Call(lastTicket, request));
        return (CompletableFuture<R>) reply;
    }

    void onAnswer(Effect.Answer answer) {
        CompletableFuture<Reply> reply = requireNonNull(calls.remove(answer.ticket()));
        if (answer.reply() instanceof Refusal refusal) {
            reply.completeExceptionally(AmqpException.of(refusal));
        } else {
            reply.complete(answer.reply());
        }
    }

    void awaitRoom(Outgoing waiting) {
        awaitingRoom.add(waiting);
    }

    void offerRoom() {
        if (!awaitingRoom.isEmpty() && out.hasRoom()) {
            List<Outgoing> waiting = List.copyOf(awaitingRoom);
            awaitingRoom.clear();
            waiting.forEach(Outgoing::onRoomChanged);
        }
    }

    void flush() {
        submitRun();
        link.flush();
    }

    /** @param inGoodOrder the client asked for it */
    void disconnect(boolean inGoodOrder) {
        submitRun();
        List.copyOf(endpoints.values()).forEach(endpoint -> endpoint.onDisconnect(inGoodOrder));
        endpoints.clear();
        bodyTaker = null;
        submitRun();
        backlog.close();
        link.disconnect();
    }

    void close() {
        submitRun();
        backlog.close();
        link.close();
    }

    private void submitRun() {
        if (run != null) {
            run.submitTo(link);
            run = null;
        }
    }

    private void begin(int channel, Begin begin) {
        int own = ownChannels.nextClearBit(0);
        if (channel >= settings().maxChannels() || own > opening.getChannelMax()) {
            throw Condition.FRAMING_ERROR.because("channel " + channel + " is beyond channel-max");
        }
        ownChannels.set(own);
        AmqpSession session = new AmqpSession(this, own, begin);
        sessions.put(channel, session);
        session.answerBegin(channel);
    }
}
