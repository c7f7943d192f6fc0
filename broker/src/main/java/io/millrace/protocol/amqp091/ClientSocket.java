package io.millrace.protocol.amqp091;

import io.millrace.codec.MalformedException;
import io.millrace.message.Fields;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.net.Transport;
import io.millrace.protocol.shared.Watchdog;
import io.millrace.tls.Failures;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The calling end of a connection with one channel: its opening, its frames and its end. Its event loop does everything. */
abstract class ClientSocket extends ChannelInboundHandlerAdapter implements FrameReader.Listener {
    static final int CHANNEL = 1;

    private static final int MAX_FRAME_BYTES = 128 << 10;
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);
    private static final int SUCCESS = 200;

    private final Channel socket;
    private final ClientLogin login;
    private final FrameReader in = new FrameReader(this);
    private final FrameWriter out;
    private final Watchdog watchdog;
    private final ArrayDeque<CompletableFuture<FieldReader>> unanswered = new ArrayDeque<>();
    private final CompletableFuture<String> ended = new CompletableFuture<>();
    private Fields serverProperties = Fields.EMPTY;
    private boolean isFlushDue;
    private boolean isClosing;

    ClientSocket(Channel socket, ClientLogin login) {
        this.socket = socket;
        this.login = login;
        this.out = new FrameWriter(socket);
        this.watchdog = new Watchdog(socket, out, this::abort);
        in.expectServer();
        in.setMaxFrameBytes(MAX_FRAME_BYTES);
    }

    /** Logs in over a connected socket, and opens the channel. */
    public CompletableFuture<?> open() {
        socket.pipeline().addLast(this);
        if (!socket.isActive()) {
            abort("it hung up");
        }
        CompletableFuture<FieldReader> start = expect();
        if (!start.isDone()) {
            out().protocolHeader();
        }
        return start.thenCompose(greeting -> {
                    greeting.uint16();
                    serverProperties = greeting.table();
                    return call(0, Method.CONNECTION_START_OK, login.startOk());
                })
                .thenCompose(this::tune)
                .thenCompose(opened -> openChannel());
    }

    public Fields serverProperties() {
        return serverProperties;
    }

    /** Completes with the reason once the connection is over, by either end's will. */
    public CompletableFuture<String> ended() {
        return ended;
    }

    /** What was sent before is carried out, unless the server takes more than a moment. */
    public void close() {
        if (!isClosing && !ended.isDone()) {
            isClosing = true;
            readWhile(true);
            FieldWriter goodbye =
                    new FieldWriter().uint16(SUCCESS).shortString("").uint32(0);
            CompletableFuture<?> closed = unanswered.isEmpty()
                    ? call(CHANNEL, Method.CHANNEL_CLOSE, goodbye)
                            .thenCompose(done -> call(0, Method.CONNECTION_CLOSE, goodbye))
                    : CompletableFuture.completedFuture(true);
            var unused = closed.whenComplete((done, failure) -> abort("it was closed"));
            var unusedTimer = socket.eventLoop()
                    .schedule(() -> abort("it was closed"), CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    public void readWhile(boolean wanted) {
        socket.config().setAutoRead(wanted || isClosing);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        watchdog.noteInput();
        in.add(context.alloc(), (ByteBuf) bytes);
        in.readFrames();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        abort("it hung up");
        in.release();
        out.release();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        abort(
                Failures.within(failure) != null
                        ? Failures.explain(failure)
                        : failure instanceof IOException
                                ? Transport.explain(failure)
                                : "it does not speak AMQP 0-9-1 as expected: " + failure.getMessage());
    }

    @Override
    public void onProtocolHeader(boolean supported) {}

    @Override
    public boolean onFrame(int type, int channel, ByteBuffer payload) {
        if (type == Frames.METHOD && !ended.isDone()) {
            FieldReader arguments = new FieldReader(payload);
            dispatch(Method.of((int) arguments.uint32()), arguments);
        } else if (type != Frames.HEARTBEAT && !isClosing && !ended.isDone()) {
            onContent(type, payload);
        }
        return true;
    }

    /** A method that the server sends of its own accord. */
    abstract void onNotice(Method method, FieldReader arguments);

    abstract void onContent(int type, ByteBuffer payload);

    /** Returns whether the channel's closing by the server is an answer, and no failure. */
    abstract boolean expectsRefusal(int code);

    /** The answer can be read only while the future completes. */
    final CompletableFuture<FieldReader> call(int channel, Method method, FieldWriter arguments) {
        CompletableFuture<FieldReader> answer = expect();
        if (!answer.isDone()) {
            out().method(channel, method, arguments);
        }
        return answer;
    }

    final CompletableFuture<?> openChannel() {
        return call(CHANNEL, Method.CHANNEL_OPEN, new FieldWriter().shortString(""));
    }

    /** All that is written in one turn of the loop leaves together. */
    final FrameWriter out() {
        out.hasRoom();
        if (!isFlushDue) {
            isFlushDue = true;
            socket.eventLoop().execute(() -> {
                isFlushDue = false;
                out.flush();
            });
        }
        return out;
    }

    final void abort(String why) {
        if (ended.complete(why)) {
            in.discardTheRest();
            watchdog.stop();
            out.flush();
            var unused = socket.close();
            while (!unanswered.isEmpty()) {
                unanswered.remove().completeExceptionally(new IOException(why));
            }
        }
    }

    private CompletableFuture<FieldReader> expect() {
        if (ended.isDone()) {
            return CompletableFuture.failedFuture(new IOException(ended.join()));
        }
        unanswered.add(new CompletableFuture<>());
        watchdog.setDeadline(ANSWER_TIMEOUT, "it did not answer within " + ANSWER_TIMEOUT.toSeconds() + " s");
        return unanswered.getLast();
    }

    private CompletableFuture<FieldReader> tune(FieldReader offer) {
        offer.uint16();
        long offered = offer.uint32();
        int frameBytes = offered == 0 ? MAX_FRAME_BYTES : (int) Math.max(4096, Math.min(offered, MAX_FRAME_BYTES));
        out.setMaxFrameBytes(frameBytes);
        out().method(
                        0,
                        Method.CONNECTION_TUNE_OK,
                        new FieldWriter().uint16(CHANNEL).uint32(frameBytes).uint16(login.heartbeatSeconds()));
        if (login.heartbeatSeconds() > 0) {
            Duration interval = Duration.ofSeconds(login.heartbeatSeconds());
            watchdog.expectInput(interval.multipliedBy(2), "it missed its heartbeats");
            watchdog.sendHeartbeats(interval.dividedBy(2), out::heartbeat);
        }
        return call(
                0,
                Method.CONNECTION_OPEN,
                new FieldWriter()
                        .shortString(login.virtualHost())
                        .shortString("")
                        .octet(0));
    }

    private void dispatch(Method method, FieldReader arguments) {
        switch (method) {
            case CONNECTION_CLOSE -> {
                out().method(0, Method.CONNECTION_CLOSE_OK);
                arguments.uint16();
                abort(arguments.shortString());
            }
            case CHANNEL_CLOSE -> {
                out().method(CHANNEL, Method.CHANNEL_CLOSE_OK);
                if (expectsRefusal(arguments.uint16())) {
                    answer(arguments);
                } else {
                    abort(arguments.shortString());
                }
            }
            case CONNECTION_BLOCKED,
                    CONNECTION_UNBLOCKED,
                    BASIC_DELIVER,
                    BASIC_RETURN,
                    BASIC_ACK,
                    BASIC_NACK,
                    BASIC_CANCEL -> {
                if (!isClosing) {
                    onNotice(method, arguments);
                }
            }
            default -> answer(arguments);
        }
    }

    private void answer(FieldReader arguments) {
        CompletableFuture<FieldReader> waiting = unanswered.poll();
        if (waiting == null) {
            throw new MalformedException("it answered what was not asked");
        }
        if (unanswered.isEmpty()) {
            watchdog.clearDeadline();
        }
        waiting.complete(arguments);
    }
}
