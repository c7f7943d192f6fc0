package io.millrace.protocol.amqp091;

import io.millrace.engine.effect.Effect;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.node.Admission;
import io.millrace.node.Link;
import java.nio.ByteBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** What the channels of one open connection share. */
final class Conversation {
    /** A client that pipelines more requests waits for their answers, some of which may be large. */
    private static final int MAX_UNANSWERED = 64;

    /** A connection may gather one message of this size without asking for memory. */
    private static final int MAX_UNRESERVED_BYTES = 8 << 10;

    private final AmqpSettings settings;
    private final Handshake handshake;
    private final Link link;
    private final FrameWriter out;
    private final Int2ObjectHashMap<AmqpChannel> channels = new Int2ObjectHashMap<>();
    private int unanswered;
    private int partialMessages;
    private long partialBytes;
    private boolean blocked;
    private boolean progressed;
    private int bodyChannel;

    Conversation(AmqpSettings settings, Handshake handshake, Link link, FrameWriter out) {
        this.settings = settings;
        this.handshake = handshake;
        this.link = link;
        this.out = out;
    }

    AmqpSettings settings() {
        return settings;
    }

    Handshake handshake() {
        return handshake;
    }

    Link link() {
        return link;
    }

    FrameWriter out() {
        return out;
    }

    /** Returns false if the method has to wait. */
    boolean onMethod(int number, Method method, ByteBuffer arguments) {
        AmqpChannel channel = channels.get(number);
        if (method == Method.CHANNEL_OPEN) {
            open(number, channel);
        } else if (channel != null) {
            return channel.onMethod(method, arguments);
        } else if (method != Method.CHANNEL_CLOSE_OK) {
            throw notOpen();
        }
        return true;
    }

    /** Returns false if the frame has to wait. */
    boolean onContent(int type, int number, ByteBuffer payload) {
        AmqpChannel channel = channels.get(number);
        if (channel == null) {
            throw notOpen();
        }
        progressed |= channel.holdsReservation() && payload.hasRemaining();
        return channel.onContent(type, payload);
    }

    void onEffect(Effect effect) {
        bodyChannel = effect.session();
        AmqpChannel channel = channels.get(effect.session());
        if (channel != null) {
            channel.onEffect(effect);
        }
    }

    /** Sends a part of the last effect's body, and returns false if none is ready. */
    boolean sendBodyPart() {
        ByteBuffer part = link.pollBody();
        if (part != null) {
            out.body(bodyChannel, part);
        }
        return part != null;
    }

    boolean isCongested() {
        return unanswered >= MAX_UNANSWERED || link.isCongested();
    }

    /** Whether a publish may start. It tells a client that understands when it is blocked, and when no longer. */
    boolean admitsPublish() {
        Admission admission = link.admission();
        boolean alarm = admission == Admission.LOW_ON_DISK || admission == Admission.LOW_ON_MEMORY;
        if (alarm != blocked && handshake.clientCan("connection.blocked")) {
            if (alarm) {
                String reason = admission == Admission.LOW_ON_DISK ? "low on disk" : "low on memory";
                out.method(0, Method.CONNECTION_BLOCKED, new FieldWriter().shortString(reason));
            } else {
                out.method(0, Method.CONNECTION_UNBLOCKED);
            }
        }
        blocked = alarm;
        return admission == Admission.OPEN;
    }

    boolean isBlocked() {
        return blocked;
    }

    /** A blocked client may have no publish left to offer again, as when its channel has failed meanwhile. */
    void reviewBlock() {
        if (blocked) {
            admitsPublish();
        }
    }

    void countUnanswered(int change) {
        unanswered += change;
    }

    /**
     * Finds memory for a message whose body is yet to come.
     *
     * @return the bytes reserved, or -1 if the message has to wait
     */
    long beginMessage(long bytes) {
        long reserved = partialMessages == 0 && bytes <= MAX_UNRESERVED_BYTES ? 0 : bytes;
        // Waiting would keep it from reading the rest of the message for which it already holds memory.
        boolean urgent = partialBytes > 0;
        if (reserved > 0 && !link.reserve(reserved, urgent)) {
            if (urgent) {
                throw ReplyCode.RESOURCE_ERROR.because("not enough memory for so many unfinished messages");
            }
            return -1;
        }
        partialMessages++;
        partialBytes += reserved;
        return reserved;
    }

    void endMessage(long reserved) {
        partialMessages--;
        partialBytes -= reserved;
        link.release(reserved);
    }

    /** Whether an unfinished message holds memory that other clients may be waiting for. */
    boolean holdsPartialMessage() {
        return partialBytes > 0;
    }

    /** Whether such a message has grown since this was last asked. */
    boolean madeProgress() {
        boolean answer = progressed;
        progressed = false;
        return answer;
    }

    void forget(int number) {
        channels.remove(number);
    }

    private void open(int number, @Nullable AmqpChannel existing) {
        if (existing != null && !existing.isFinished()) {
            throw ReplyCode.CHANNEL_ERROR.because("second 'channel.open' seen");
        }
        if (number > handshake.maxChannels()) {
            throw ReplyCode.NOT_ALLOWED.because(
                    "channel " + number + " is beyond the negotiated channel_max (" + handshake.maxChannels() + ")");
        }
        AmqpChannel channel = new AmqpChannel(this, number);
        channels.put(number, channel);
        channel.open();
    }

    private static ConnectionException notOpen() {
        return ReplyCode.CHANNEL_ERROR.because("expected 'channel.open'");
    }
}
