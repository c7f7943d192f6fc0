package io.millrace.journal.peer;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.MalformedException;
import io.millrace.journal.peer.Frame.Kind;
import io.millrace.tls.Failures;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The life of one socket: a handshake, then a conversation, for as long as the other end shows that it is there.
 *
 * <p>Time is counted in ticks, not read from a clock. A pause of this process is then a single tick, and the input
 * that arrived meanwhile is read before anybody is blamed for silence.
 */
final class Connection extends SimpleChannelInboundHandler<ByteBuf> {
    static final int TICK_MILLIS = 250;

    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final Ending CLOSED_BY_PEER = Ending.routine("the other end closed the connection");
    private static final int TICKS_PER_SECOND = 1000 / TICK_MILLIS;
    private static final int KEEP_ALIVE_TICKS = 500 / TICK_MILLIS;
    private static final int SILENCE_SECONDS = 3;
    private static final int HANDSHAKE_SECONDS = 5;
    private static final int MAX_BACKLOG_MIB = 64;

    /** Whoever dialled or accepted the connection. */
    interface Owner {
        void onAuthenticated(Connection connection, Introduction peer);

        void onClosed(Connection connection, Ending ending);
    }

    @FunctionalInterface
    interface Factory {
        /** Makes the connection of a connected socket, yet to be started. */
        Connection create(Channel channel, int called, Owner owner);
    }

    private final Channel channel;
    private final Handshake handshake;
    private final Owner owner;
    private final Mesh.Listener listener;
    private final FrameReader reader = new FrameReader();
    private final FrameWriter writer;
    private @Nullable Conversation conversation;
    private long ageTicks;
    private int ticksSinceRead;
    private int ticksSinceWrite;
    private boolean closed;

    Connection(Channel channel, Handshake handshake, Owner owner, Mesh.Listener listener) {
        this.channel = channel;
        this.handshake = handshake;
        this.owner = owner;
        this.listener = listener;
        this.writer = new FrameWriter(channel);
    }

    void start() {
        channel.pipeline().addLast(this);
        handshake.begin(this::writeStep);
    }

    boolean isAuthenticated() {
        return conversation != null;
    }

    boolean hasLasted() {
        return isAuthenticated() && ageTicks > TICKS_PER_SECOND;
    }

    Conversation conversation() {
        return requireNonNull(conversation);
    }

    Identity peer() {
        return conversation().peer();
    }

    void tick() {
        ageTicks++;
        if (!isAuthenticated()) {
            if (ageTicks > HANDSHAKE_SECONDS * TICKS_PER_SECOND) {
                close(Ending.fault("the handshake took over " + HANDSHAKE_SECONDS + " s"));
            }
        } else if (++ticksSinceRead > SILENCE_SECONDS * TICKS_PER_SECOND) {
            close(Ending.fault("the other end was silent for " + SILENCE_SECONDS + " s"));
        } else if (++ticksSinceWrite >= KEEP_ALIVE_TICKS) {
            write(Frame.of(Kind.KEEP_ALIVE, 0, new byte[0]));
        }
    }

    void close(Ending ending) {
        if (closed) {
            return;
        }
        closed = true;
        // The last step of a refused handshake is what tells the other end why.
        writer.writeSlice();
        writer.discard();
        var unused = channel.close();
        owner.onClosed(this, ending);
        if (conversation != null) {
            conversation.end(ending.why());
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf in) {
        ticksSinceRead = 0;
        while (!closed && in.isReadable()) {
            Frame frame = reader.read(in, isAuthenticated() ? Frame.MAX_PAYLOAD_BYTES : Handshake.MAX_STEP_BYTES);
            if (frame != null) {
                receive(frame);
            }
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        writer.resume();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        close(CLOSED_BY_PEER);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof RefusedException refusal) {
            close(Ending.refused(refusal));
        } else if (cause instanceof MalformedException) {
            // The details of a stranger's bytes differ each time, and would defeat logging a cause only once.
            close(Ending.fault(
                    isAuthenticated()
                            ? "bad input: " + cause.getMessage()
                            : "the other end does not speak Millrace's cluster protocol"));
        } else if (cause instanceof SSLException && !isAuthenticated()) {
            // In TLS 1.3 the caller learns only now that its certificate was refused.
            close(Ending.fault(Failures.explain(cause)));
        } else if (cause instanceof IOException) {
            LOG.debug("The connection {} broke", channel, cause);
            close(CLOSED_BY_PEER);
        } else {
            LOG.error("Failed to handle input from {}", channel.remoteAddress(), cause);
            close(Ending.fault("its input could not be handled"));
        }
    }

    private void receive(Frame frame) {
        if (conversation == null) {
            shakeHands(frame);
        } else if (frame.kind() != Kind.KEEP_ALIVE) {
            conversation.receive(frame);
        }
    }

    private void shakeHands(Frame frame) {
        if (frame.kind() != Kind.HANDSHAKE) {
            throw new MalformedException("a frame came before the handshake");
        }
        Introduction peer = handshake.receive(frame.payload().array(), this::writeStep);
        if (peer != null) {
            conversation = new Conversation(
                    handshake.self(),
                    peer.identity(),
                    listener,
                    task -> Sockets.offer(channel.eventLoop(), task),
                    this::write);
            owner.onAuthenticated(this, peer);
        }
    }

    private void writeStep(byte[] step) {
        write(Frame.of(Kind.HANDSHAKE, 0, step));
    }

    private void write(Frame frame) {
        if (closed) {
            return;
        }
        if (frame.payload().remaining() > Frame.MAX_PAYLOAD_BYTES) {
            close(Ending.fault("a frame to be sent is longer than " + Frame.MAX_PAYLOAD_BYTES + " bytes"));
            return;
        }
        ticksSinceWrite = 0;
        writer.add(frame);
        if (writer.backlogBytes() > MAX_BACKLOG_MIB << 20) {
            close(Ending.fault("over " + MAX_BACKLOG_MIB + " MiB waited to be sent"));
        }
    }
}
