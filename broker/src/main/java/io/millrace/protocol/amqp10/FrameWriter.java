package io.millrace.protocol.amqp10;

import io.millrace.protocol.shared.WriteBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.List;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.security.SaslPerformative;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** Writes a connection's outgoing frames. */
final class FrameWriter extends WriteBuffer {
    /** No transfer of ours takes more, without its payload. */
    private static final int TRANSFER_BYTES = 64;

    private final Codec codec;
    private final ProtonByteArrayBuffer scratch = new ProtonByteArrayBuffer(128);
    private int maxFrameBytes = 512;

    // Consecutive deliveries that are accepted, and share one disposition that is not yet written.
    private int runChannel;
    private int runFirst;
    private int runLength;

    FrameWriter(Channel socket, Codec codec) {
        super(socket);
        this.codec = codec;
    }

    Codec codec() {
        return codec;
    }

    void setMaxFrameBytes(int bytes) {
        maxFrameBytes = bytes;
    }

    int maxPayloadBytes() {
        return maxFrameBytes - TRANSFER_BYTES;
    }

    void header(long header) {
        buffer().writeLong(header);
    }

    void heartbeat() {
        begin(FrameReader.AMQP_FRAME, 0, 0);
    }

    void sasl(SaslPerformative performative) {
        byte[] body = Codec.encodeSasl(performative);
        begin(FrameReader.SASL_FRAME, 0, body.length).writeBytes(body);
    }

    void frame(int channel, Performative performative) {
        endRun();
        byte[] body = codec.encode(List.of(performative));
        if (FrameReader.PREFIX_BYTES + body.length > maxFrameBytes) {
            throw Condition.FRAMING_ERROR.because("an answer does not fit into the client's largest frame");
        }
        begin(FrameReader.AMQP_FRAME, channel, body.length).writeBytes(body);
    }

    void transfer(int channel, Transfer transfer, byte[] payload, int from, int length) {
        codec.write(scratch.clear(), transfer);
        int size = scratch.getReadableBytes();
        begin(FrameReader.AMQP_FRAME, channel, size + length)
                .writeBytes(scratch.getReadableArray(), scratch.getReadableArrayOffset(), size)
                .writeBytes(payload, from, length);
    }

    /** Settles deliveries from {@code first} to {@code last}. The role is ours. */
    void settle(int channel, Role role, int first, int last, @Nullable DeliveryState state) {
        frame(
                channel,
                new Disposition()
                        .setRole(role)
                        .setFirst(first)
                        .setLast(last)
                        .setSettled(true)
                        .setState(state));
    }

    /** Settles a client's delivery as accepted, at the next {@link #endRun} at the latest. */
    void accept(int channel, int deliveryId) {
        if (runLength == 0 || channel != runChannel || deliveryId != runFirst + runLength) {
            endRun();
            runChannel = channel;
            runFirst = deliveryId;
        }
        runLength++;
    }

    void endRun() {
        if (runLength > 0) {
            int last = runFirst + runLength - 1;
            runLength = 0;
            settle(runChannel, Role.RECEIVER, runFirst, last, Accepted.getInstance());
        }
    }

    private ByteBuf begin(int type, int channel, int bodyBytes) {
        return buffer().writeInt(FrameReader.PREFIX_BYTES + bodyBytes).writeInt(2 << 24 | type << 16 | channel);
    }
}
