package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.MalformedException;
import io.millrace.codec.Printable;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.node.Link;
import io.millrace.protocol.shared.WatchedSocket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket, from its protocol header to its last byte. */
final class Amqp10Connection extends WatchedSocket<FrameWriter> implements FrameReader.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Amqp10Connection.class);

    /** A link keeps its attach, outside the node's budgets. */
    private static final int MAX_ATTACH_BYTES = 32 << 10;

    private enum State {
        HANDSHAKE,
        /** The engine has yet to admit the client. */
        CONNECTING,
        OPEN,
        /** The engine is ending the client, and its last effects still go out. */
        DISCONNECTING,
        /** Our last word is sent. */
        CLOSED
    }

    private final Amqp10Server server;
    private final Codec codec;
    private final FrameReader in = new FrameReader(this);
    private final Login login;

    private State state = State.HANDSHAKE;
    private @Nullable Conversation conversation;
    private @Nullable Runnable containerClaim;
    private boolean sentOpen;
    private boolean clientHasClosed;

    /** What to tell the client once the engine is done, if it made an error. */
    private @Nullable ErrorCondition farewell;

    Amqp10Connection(Amqp10Server server, Channel socket) {
        super(socket, new FrameWriter(socket, new Codec()), server.settings().handshakeTimeout());
        this.server = server;
        this.codec = out.codec();
        this.login = new Login(server.authenticator(), this, socket, out);
    }

    @Override
    protected void onInput(ByteBufAllocator allocator, ByteBuf bytes) {
        in.add(allocator, bytes);
    }

    @Override
    protected void onSocketClosed() {
        state = State.CLOSED;
        in.release();
        giveUpContainer();
        if (conversation != null) {
            conversation.close();
        }
    }

    @Override
    protected boolean hasSaidLastWord() {
        return state == State.CLOSED;
    }

    @Override
    public void shutDown() {
        work();
        force("the server is shutting down");
        out.flush();
    }

    @Override
    public boolean expectsHeader() {
        return login.expectsHeader();
    }

    @Override
    public boolean isListening() {
        return switch (state) {
            case HANDSHAKE -> !login.isChecking();
            case CONNECTING -> false;
            case OPEN -> !requireNonNull(conversation).isCongested() && !hasTooMuchUnsent();
            case DISCONNECTING, CLOSED -> true;
        };
    }

    @Override
    public void onHeader(long header) {
        login.onHeader(header);
    }

    @Override
    public boolean onFrame(int type, int channel, byte[] body) {
        if (type != (login.isDone() ? FrameReader.AMQP_FRAME : FrameReader.SASL_FRAME)) {
            throw Condition.FRAMING_ERROR.because("a frame of type " + type + " is out of turn");
        }
        if (!login.isDone()) {
            login.onSasl(Codec.readSasl(body));
            return true;
        }
        if (body.length == 0) {
            return true;
        }
        ProtonByteArrayBuffer buffer = Codec.wrap(body);
        if (!(codec.read(buffer) instanceof Performative performative)) {
            throw Condition.DECODE_ERROR.because("a frame must start with a performative");
        }
        if (performative instanceof Attach attach) {
            if (body.length > MAX_ATTACH_BYTES) {
                throw Condition.LIMIT_EXCEEDED.because("an attach may take " + MAX_ATTACH_BYTES + " bytes");
            }
            Codec.restoreTimestamps(attach, body);
        }
        if (performative instanceof Close) {
            onClose();
        } else if (state == State.OPEN) {
            return requireNonNull(conversation).onFrame(channel, performative, body, buffer.getReadOffset());
        } else if (state == State.HANDSHAKE) {
            onOpen(performative);
        }
        return true;
    }

    /** The same result on this connection's thread, which then takes a turn. It never comes if the socket has closed. */
    <T> CompletableFuture<T> onLoop(CompletableFuture<T> elsewhere) {
        return elsewhere.whenCompleteAsync(
                (result, failure) -> wake(),
                task -> socket.eventLoop().execute(() -> {
                    if (state != State.CLOSED) {
                        task.run();
                    }
                }));
    }

    /** Completes on this connection's thread. */
    CompletableFuture<Boolean> after(Duration time) {
        CompletableFuture<Boolean> due = new CompletableFuture<>();
        var unused = socket.eventLoop().schedule(() -> due.complete(true), time.toMillis(), TimeUnit.MILLISECONDS);
        return onLoop(due);
    }

    /** The last frames may be slow to leave, and until then no input may add to them. */
    void hangUp() {
        state = State.CLOSED;
        in.discardTheRest();
        out.flushAndClose();
    }

    void fail(AmqpException error) {
        if (state != State.CLOSED && state != State.DISCONNECTING) {
            LOG.warn("Closing {}: {}", socket.remoteAddress(), Printable.of(error.text()));
            farewell = error.toError();
            disconnect();
        }
    }

    @Override
    protected void takeTurn() {
        String lostBecause = conversation == null ? null : conversation.link().lostBecause();
        sendEffects();
        if (lostBecause != null) {
            force(lostBecause);
        }
        boolean allRead = readFrames();
        readWhile(allRead);
        if (conversation != null) {
            conversation.offerRoom();
            conversation.flush();
            watchPartialMessages(conversation);
        }
        out.endRun();
        out.flush();
        if (conversation != null
                && (!socket.isWritable() || !conversation.backlog().hasRoom())) {
            watchStalledOutput(conversation.link());
        } else {
            watchdog.onOutputMoved();
        }
        // What a client sent before it left is taken, unless that means waiting for the disk to empty.
        // One that ends its output after its close still waits for ours.
        if (inputEnded()
                && !clientHasClosed
                && (allRead || (conversation != null && conversation.intake().isBlocked()))) {
            var unused = socket.close();
        }
    }

    private boolean readFrames() {
        while (true) {
            try {
                return in.readFrames();
            } catch (AmqpException | MalformedException e) {
                fail(AmqpException.of(e));
            }
        }
    }

    private void onOpen(Performative first) {
        if (!(first instanceof Open open)) {
            throw Condition.ILLEGAL_STATE.because("the first frame must be an open");
        }
        Opening.check(open);
        Amqp10Settings settings = server.settings();
        String virtualHost = Opening.virtualHost(open);
        if (!server.sockets().admit(socket)) {
            throw Condition.LIMIT_EXCEEDED.because(server.sockets().describeLimit());
        }
        in.setMaxFrameBytes(settings.maxFrameBytes());
        out.setMaxFrameBytes((int) Math.min(settings.maxFrameBytes(), open.getMaxFrameSize()));
        Fields properties = codec.toFields(open.getProperties());
        Value name = properties.get("connection_name");
        ClientDetails details = login.details()
                .withName(name == null ? open.getContainerId() : name.toString())
                .withProperties(properties)
                .withFact("timeout", Value.of(settings.heartbeatSeconds()))
                .withFact("frame_max", Value.of(settings.maxFrameBytes()));
        Link link = server.node().connect(new Connect(virtualHost, login.user(), details), this::wake);
        conversation = new Conversation(server, this, open, link, codec, out);
        state = State.CONNECTING;
    }

    private void onAdmitted(Open open) {
        if (Opening.wantsSoleConnection(open)) {
            containerClaim = server.containers().claim(Opening.virtualHost(open), open.getContainerId());
            if (containerClaim == null) {
                fail(Opening.containerInUse(open));
                farewell = Opening.namingContainer(requireNonNull(farewell));
                return;
            }
        }
        state = State.OPEN;
        sendOpen(false);
        watchdog.clearDeadline();
        int seconds = server.settings().heartbeatSeconds();
        if (seconds > 0) {
            watchdog.expectInput(Duration.ofSeconds(seconds), "it was silent for " + seconds + " s");
        }
        if (open.getIdleTimeout() > 0) {
            watchdog.sendHeartbeats(Duration.ofMillis(open.getIdleTimeout() / 4), out::heartbeat);
        }
    }

    private void sendEffects() {
        while (conversation != null
                && state != State.CLOSED
                && out.hasRoom()
                && conversation.backlog().hasRoom()) {
            try {
                if (conversation.link().hasBody()) {
                    if (!conversation.sendBodyPart()) {
                        return;
                    }
                    continue;
                }
                Effect effect = conversation.link().poll();
                if (effect == null) {
                    return;
                }
                if (effect.session() == Parcel.NO_SESSION) {
                    onClientEffect(effect, conversation);
                } else {
                    conversation.onEffect(effect);
                }
            } catch (AmqpException e) {
                fail(e);
            }
        }
    }

    private void onClientEffect(Effect effect, Conversation open) {
        if (effect instanceof Effect.Refused refused) {
            fail(AmqpException.of(refused.refusal()));
        } else if (effect instanceof Effect.Disconnected) {
            sayFarewell();
        } else if (effect instanceof Effect.Answer answer) {
            open.onAnswer(answer);
        } else if (state == State.CONNECTING) {
            onAdmitted(open.opening());
        }
    }

    private void watchPartialMessages(Conversation open) {
        if (state == State.OPEN
                && open.intake().holdsPartialMessage()
                && socket.config().isAutoRead()) {
            awaitRestOfMessage(open.intake().madeProgress());
        } else if (state == State.OPEN) {
            watchdog.clearDeadline();
        }
    }

    private void onClose() {
        clientHasClosed = true;
        if (state == State.CLOSED) {
            hangUp();
        } else if (state != State.DISCONNECTING) {
            disconnect();
        }
    }

    /** The last word waits for the engine, so that the client's settlements are safe and its queues are gone by then. */
    private void disconnect() {
        state = State.DISCONNECTING;
        awaitLastFrames();
        if (conversation == null) {
            sayFarewell();
        } else {
            conversation.disconnect(clientHasClosed);
        }
    }

    private void force(String reason) {
        if (state != State.CLOSED) {
            farewell = Condition.FORCED.because(reason).toError();
            sayFarewell();
        }
    }

    private void sayFarewell() {
        state = State.CLOSED;
        giveUpContainer();
        if (login.isDone()) {
            sendOpen(true);
            out.frame(0, new Close().setError(farewell));
            watchdog.stop();
            awaitHangUp();
        }
        if (clientHasClosed || !login.isDone()) {
            hangUp();
        }
    }

    private void sendOpen(boolean refused) {
        if (!sentOpen) {
            sentOpen = true;
            out.frame(0, Opening.answer(server.settings(), server.node().id(), refused));
        }
    }

    private void giveUpContainer() {
        if (containerClaim != null) {
            containerClaim.run();
            containerClaim = null;
        }
    }
}
