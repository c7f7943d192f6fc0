package io.millrace.protocol.stomp;

import io.millrace.codec.Printable;
import io.millrace.engine.command.Connect;
import io.millrace.engine.effect.Effect;
import io.millrace.node.Admission;
import io.millrace.node.Link;
import io.millrace.protocol.shared.WatchedSocket;
import io.millrace.tls.Secured;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket, from its first byte to its last. */
final class StompConnection extends WatchedSocket<FrameWriter> {
    private static final Logger LOG = LoggerFactory.getLogger(StompConnection.class);

    /** The status 1000 of a WebSocket. */
    private static final byte[] NORMAL_CLOSURE = {0x03, (byte) 0xE8};

    private enum State {
        OPEN,
        /** The engine is ending the client, and its last effects still go out. */
        DISCONNECTING,
        /** Our last word is written. */
        CLOSING,
        /** It has left, and the client has a moment to hang up. */
        CLOSED
    }

    private final StompServer server;
    private final FrameReader in = new FrameReader();
    private State state = State.OPEN;
    private @Nullable WebSocketFrames webSocket;
    private @Nullable Login login;
    private @Nullable Conversation conversation;

    /** The frame that is being read, once its head is whole, and its body, once that may come. */
    private @Nullable Frame frame;

    private @Nullable IncomingBody body;
    private boolean heardSinceLastTurn;
    private boolean blocked;

    /** What to write once the engine is done. */
    private Runnable lastWord = () -> {};

    StompConnection(StompServer server, Channel socket) {
        super(socket, new FrameWriter(socket), server.settings().handshakeTimeout());
        this.server = server;
    }

    void useWebSocket() {
        webSocket = new WebSocketFrames();
        out.useWebSocket();
    }

    /** Tells the client that the server is going down. */
    @Override
    public void shutDown() {
        work();
        forceClosure("shutdown");
    }

    @Override
    protected void onInput(ByteBufAllocator allocator, ByteBuf bytes) {
        if (webSocket != null) {
            webSocket.unwrap(bytes);
        }
        heardSinceLastTurn |= bytes.isReadable();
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
    protected void takeTurn() {
        String lostBecause = conversation == null ? null : conversation.link().lostBecause();
        sendEffects();
        if (lostBecause != null) {
            forceClosure(lostBecause);
        }
        boolean allRead = readFrames();
        readWhile(allRead);
        // What a client sent before it left is taken, unless that means waiting for the disk to empty.
        if (state == State.OPEN && hasLeft() && (allRead || blocked)) {
            disconnect(() -> {});
        }
        answerPing();
        if (conversation != null) {
            conversation.flush();
            watchPartialMessage();
        }
        out.flush();
        if (conversation != null && !socket.isWritable()) {
            watchStalledOutput(conversation.link());
        }
        if (state == State.CLOSED && inputEnded()) {
            var unused = socket.close();
        }
    }

    /** Returns false if a frame has to wait. */
    private boolean readFrames() {
        try {
            boolean allRead = readWhileOpen();
            String fault = webSocket == null ? null : webSocket.fault();
            if (allRead && fault != null) {
                throw new StompException("Malformed frame", fault);
            }
            return allRead;
        } catch (StompException e) {
            if (state == State.OPEN) {
                fail(e.with("receipt-id", frame == null ? null : frame.receipt()));
            }
            return true;
        } finally {
            if (state == State.OPEN) {
                in.tidy();
            } else {
                in.release();
            }
        }
    }

    private boolean readWhileOpen() {
        while (state == State.OPEN) {
            if (login != null && conversation == null) {
                if (!login.isChecked()) {
                    return false;
                }
                open(login);
            }
            frame = frame != null ? frame : in.readHead();
            if (frame == null) {
                return true;
            }
            if (body == null && mayTake(frame)) {
                body = new IncomingBody(
                        frame,
                        conversation == null ? null : conversation.link(),
                        server.settings().maxMessageBytes());
            }
            if (body == null || !body.makeRoom(in)) {
                return false;
            }
            byte[] content = body.read(in);
            if (content == null) {
                return true;
            }
            onFrame(frame, content);
            endFrame();
        }
        return true;
    }

    private boolean mayTake(Frame next) {
        if (conversation == null) {
            return true;
        }
        Admission admission =
                next.verb() == Frame.Verb.SEND ? conversation.link().admission() : Admission.OPEN;
        blocked = admission == Admission.LOW_ON_DISK || admission == Admission.LOW_ON_MEMORY;
        return admission == Admission.OPEN && !conversation.isCongested();
    }

    private void onFrame(Frame whole, byte[] content) {
        if (whole.verb() == Frame.Verb.DISCONNECT) {
            String receipt = whole.receipt();
            disconnect(() -> Requests.sendReceipt(out, receipt));
        } else if (conversation != null) {
            conversation.onFrame(whole, content);
        } else {
            login = new Login(server, whole, socket, webSocket != null);
            login.whenChecked(this::wake);
        }
    }

    private void endFrame() {
        if (body != null) {
            body.release();
        }
        body = null;
        frame = null;
    }

    private void open(Login checked) {
        Connect request = checked.request();
        server.admit(socket);
        in.setVersion(checked.version());
        watchdog.clearDeadline();
        conversation =
                new Conversation(server.settings(), checked, server.node().connect(request, this::wake), out, () -> {
                    out.frame("CONNECTED", checked.answer());
                    out.setVersion(checked.version());
                    checked.startHeartbeats(watchdog, this::beat);
                });
    }

    private void beat() {
        if (state == State.OPEN) {
            out.heartbeat();
        }
    }

    private void sendEffects() {
        while (conversation != null && mayWrite() && out.hasRoom()) {
            Link link = conversation.link();
            if (link.hasBody()) {
                ByteBuffer part = link.pollBody();
                if (part == null) {
                    return;
                }
                out.bodyPart(part);
                continue;
            }
            answerPing();
            Effect effect = link.poll();
            if (effect == null) {
                return;
            }
            if (effect instanceof Effect.Disconnected) {
                lastWord.run();
                hangUp();
            } else if (effect instanceof Effect.Refused refused) {
                fail(conversation.errorFor(refused));
            } else {
                conversation.onEffect(effect);
            }
        }
    }

    private void answerPing() {
        byte[] ping = webSocket != null && mayWrite() && socket.isWritable() && !out.isWithinFrame()
                ? webSocket.takePing()
                : null;
        if (ping != null) {
            out.control(WebSocketFrames.PONG, ping);
        }
    }

    private void watchPartialMessage() {
        if (state == State.OPEN && (body == null || !body.holdsReservation())) {
            watchdog.clearDeadline();
        } else if (state == State.OPEN) {
            awaitRestOfMessage(heardSinceLastTurn);
        }
        heardSinceLastTurn = false;
    }

    /** The engine's refusal concerns an earlier frame than any that ended the connection here, so it has the last word. */
    private void fail(StompException error) {
        LOG.warn("Closing {}: {}", socket.remoteAddress(), Printable.of(error.detail()));
        disconnect(() -> out.error(error));
    }

    /** The last word waits for the engine, so that earlier receipts go first and the client's queues are gone by then. */
    private void disconnect(Runnable word) {
        lastWord = word;
        if (state != State.OPEN) {
            return;
        }
        state = State.DISCONNECTING;
        endFrame();
        awaitLastFrames();
        if (conversation == null) {
            word.run();
            hangUp();
        } else {
            conversation.link().disconnect();
        }
    }

    private void forceClosure(String reason) {
        if (mayWrite() && (conversation == null || out.isWithinFrame())) {
            var unused = socket.close();
        } else if (mayWrite()) {
            out.error(new StompException(
                    "connection_forced", "broker forced connection closure with reason '" + reason + "'"));
            hangUp();
        }
    }

    private void hangUp() {
        state = State.CLOSING;
        if (webSocket != null) {
            out.control(WebSocketFrames.CLOSE, NORMAL_CLOSURE);
        }
        out.flush();
        awaitLastFrames();
        var unused = socket.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(written -> {
            if (socket.isActive()) {
                state = State.CLOSED;
                Secured.endOutput(socket);
                awaitHangUp();
                wake();
            }
        });
    }

    private boolean hasLeft() {
        return inputEnded() || (webSocket != null && webSocket.isClosed());
    }

    private boolean mayWrite() {
        return state == State.OPEN || state == State.DISCONNECTING;
    }
}
