package io.millrace.protocol.amqp091;

import io.millrace.codec.MalformedException;
import io.millrace.codec.Printable;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.effect.Effect;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.protocol.shared.WatchedSocket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket, from its first byte to its last. */
final class AmqpConnection extends WatchedSocket<FrameWriter> implements FrameReader.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(AmqpConnection.class);

    private enum State {
        HANDSHAKE,
        OPEN,
        /** The engine is ending the client, and its last effects still go out. */
        DISCONNECTING,
        /** Our last word is sent. */
        CLOSED
    }

    private final AmqpServer server;
    private final FrameReader in = new FrameReader(this);
    private final Handshake handshake;
    private State state = State.HANDSHAKE;
    private @Nullable Conversation conversation;
    private Method currentMethod = Method.NONE;

    /** The arguments of the {@code connection.close} to send once the engine is done, if the client made an error. */
    private @Nullable FieldWriter farewell;

    private boolean clientAwaitsCloseOk;

    AmqpConnection(AmqpServer server, Channel socket) {
        super(socket, new FrameWriter(socket), server.settings().handshakeTimeout());
        this.server = server;
        this.handshake = new Handshake(server.settings(), server.authenticator(), out, socket, this::wake);
    }

    @Override
    protected void onInput(ByteBufAllocator allocator, ByteBuf bytes) {
        in.add(allocator, bytes);
    }

    @Override
    protected void onSocketClosed() {
        state = State.CLOSED;
        in.release();
        if (conversation != null) {
            conversation.link().close();
        }
    }

    @Override
    protected boolean hasSaidLastWord() {
        return state == State.CLOSED;
    }

    @Override
    public void shutDown() {
        work();
        forceClosure("shutdown");
        out.flush();
    }

    @Override
    public void onProtocolHeader(boolean supported) {
        if (supported) {
            handshake.start(server.node().identity());
        } else {
            LOG.info("Closing {}: it speaks neither AMQP 0-9-1 nor AMQP 1.0", socket.remoteAddress());
            out.protocolHeader();
            hangUp();
        }
    }

    @Override
    public boolean onFrame(int type, int channel, ByteBuffer payload) {
        if (state == State.CLOSED || state == State.DISCONNECTING) {
            onFrameWhileClosing(type, channel, payload);
            return true;
        }
        if (type == Frames.METHOD) {
            return onMethod(channel, payload);
        }
        if ((type == Frames.HEARTBEAT) != (channel == 0)) {
            throw ReplyCode.UNEXPECTED_FRAME.because(
                    "a frame of type " + type + " does not belong on channel " + channel);
        }
        return type == Frames.HEARTBEAT || opened().onContent(type, channel, payload);
    }

    @Override
    protected void takeTurn() {
        String lostBecause = conversation == null ? null : conversation.link().lostBecause();
        sendEffects();
        if (lostBecause != null) {
            forceClosure(lostBecause);
        }
        boolean allRead = readFrames();
        readWhile(allRead);
        if (conversation != null) {
            if (state == State.OPEN) {
                conversation.reviewBlock();
            }
            conversation.link().flush();
            watchPartialMessage(conversation);
        }
        out.flush();
        if (conversation != null && !socket.isWritable()) {
            watchStalledOutput(conversation.link());
        }
        // What a client sent before it left is taken, unless that means waiting for the disk to empty.
        if (inputEnded() && (allRead || (conversation != null && conversation.isBlocked()))) {
            var unused = socket.close();
        }
    }

    private boolean readFrames() {
        while (true) {
            try {
                if (state == State.HANDSHAKE) {
                    handshake.finishLogin();
                }
                return in.readFrames() && !handshake.isLoggingIn();
            } catch (MalformedException e) {
                fail(ReplyCode.FRAME_ERROR.because("cannot decode a frame: " + e.getMessage()));
            } catch (ConnectionException e) {
                fail(e);
            }
        }
    }

    private boolean onMethod(int channel, ByteBuffer payload) {
        if (conversation == null ? handshake.isLoggingIn() : conversation.isCongested() || hasTooMuchUnsent()) {
            return false;
        }
        currentMethod = Method.NONE;
        currentMethod = Method.of((int) new FieldReader(payload).uint32());
        if (channel != 0) {
            return opened().onMethod(channel, currentMethod, payload);
        }
        if (currentMethod == Method.CONNECTION_CLOSE) {
            clientAwaitsCloseOk = true;
            disconnect();
        } else if (conversation == null) {
            continueHandshake(payload);
        } else if (currentMethod == Method.CONNECTION_UPDATE_SECRET) {
            // Only a login that expires needs a new secret, and a password does not.
            out.method(0, Method.CONNECTION_UPDATE_SECRET_OK);
        } else if (currentMethod != Method.CONNECTION_BLOCKED && currentMethod != Method.CONNECTION_UNBLOCKED) {
            throw ReplyCode.COMMAND_INVALID.because("unexpected method '" + currentMethod + "' on channel 0");
        }
        return true;
    }

    private void continueHandshake(ByteBuffer arguments) {
        Connect request = handshake.receive(currentMethod, new FieldReader(arguments));
        if (request != null) {
            server.admit(socket);
            in.setMaxFrameBytes(handshake.maxFrameBytes());
            out.setMaxFrameBytes(handshake.maxFrameBytes());
            watchdog.clearDeadline();
            startHeartbeats(handshake.heartbeatSeconds());
            conversation =
                    new Conversation(server.settings(), handshake, server.node().connect(request, this::wake), out);
            state = State.OPEN;
        }
    }

    /** Heartbeats go out at twice the agreed rate, and two missed intervals end the connection. */
    private void startHeartbeats(int seconds) {
        if (seconds > 0) {
            Duration interval = Duration.ofSeconds(seconds);
            watchdog.expectInput(interval.multipliedBy(2), "missed heartbeats, with an interval of " + seconds + " s");
            watchdog.sendHeartbeats(interval.dividedBy(2), out::heartbeat);
        }
    }

    private Conversation opened() {
        if (conversation == null) {
            throw ReplyCode.CHANNEL_ERROR.because("a channel was used before 'connection.open'");
        }
        return conversation;
    }

    private void sendEffects() {
        while (conversation != null && state != State.CLOSED && out.hasRoom()) {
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
            try {
                if (effect.session() == Parcel.NO_SESSION) {
                    onClientEffect(effect);
                } else {
                    conversation.onEffect(effect);
                }
            } catch (ConnectionException e) {
                fail(e);
            }
        }
    }

    private void onClientEffect(Effect effect) {
        if (effect instanceof Effect.Refused refused) {
            throw ReplyCode.of(refused.refusal().reason())
                    .because(refused.refusal().text());
        } else if (effect instanceof Effect.Disconnected) {
            onDisconnected();
        } else {
            out.method(0, Method.CONNECTION_OPEN_OK, new FieldWriter().shortString(""));
        }
    }

    private void watchPartialMessage(Conversation open) {
        if (state == State.OPEN && open.holdsPartialMessage() && socket.config().isAutoRead()) {
            awaitRestOfMessage(open.madeProgress());
        } else if (state == State.OPEN) {
            watchdog.clearDeadline();
        }
    }

    private void fail(ConnectionException error) {
        if (state == State.CLOSED || farewell != null) {
            return;
        }
        LOG.warn("Closing {}: {}", socket.remoteAddress(), Printable.of(String.valueOf(error.getMessage())));
        if (error.code() == ReplyCode.ACCESS_REFUSED && !handshake.clientCan("authentication_failure_close")) {
            hangUp();
        } else if (state != State.DISCONNECTING) {
            farewell = error.closing(currentMethod);
            disconnect();
        }
    }

    /** The last word waits for the engine, so that earlier answers go first and the client's queues are gone by then. */
    private void disconnect() {
        state = State.DISCONNECTING;
        awaitLastFrames();
        if (conversation == null) {
            onDisconnected();
        } else {
            conversation.link().disconnect();
        }
    }

    private void onDisconnected() {
        if (farewell != null) {
            sayFarewell(farewell);
        }
        if (clientAwaitsCloseOk) {
            out.method(0, Method.CONNECTION_CLOSE_OK);
            hangUp();
        }
    }

    private void forceClosure(String reason) {
        if (state != State.CLOSED) {
            sayFarewell(ReplyCode.CONNECTION_FORCED.closing(
                    "broker forced connection closure with reason '" + reason + "'", Method.NONE));
        }
    }

    private void sayFarewell(FieldWriter arguments) {
        state = State.CLOSED;
        out.method(0, Method.CONNECTION_CLOSE, arguments);
        awaitHangUp();
    }

    private void onFrameWhileClosing(int type, int channel, ByteBuffer payload) {
        int id = type == Frames.METHOD && channel == 0 && payload.remaining() >= Integer.BYTES ? payload.getInt() : 0;
        if (id == Method.CONNECTION_CLOSE.id() && state == State.DISCONNECTING) {
            clientAwaitsCloseOk = true;
        } else if (id == Method.CONNECTION_CLOSE.id()) {
            out.method(0, Method.CONNECTION_CLOSE_OK);
            hangUp();
        } else if (id == Method.CONNECTION_CLOSE_OK.id() && state == State.CLOSED) {
            hangUp();
        }
    }

    /** The last frames may be slow to leave, and until then no input may add to them. */
    private void hangUp() {
        state = State.CLOSED;
        in.discardTheRest();
        out.flushAndClose();
    }
}
