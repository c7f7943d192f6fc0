package io.millrace.protocol.amqp091;

import io.millrace.engine.effect.Effect;
import io.millrace.message.Message;
import io.millrace.message.amqp091.BrokerHeaders;
import io.millrace.message.amqp091.FieldWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Gathers a connection's outgoing frames, so that many leave in one write. */
final class FrameWriter {
    /** Small, because a client that stops reading keeps its last buffers. */
    private static final int WRITE_BYTES = 16 << 10;

    private final Channel socket;
    private @Nullable ByteBuf buffer;
    private int maxFrameBytes = 4096;
    private int frameStart;
    private boolean wroteSinceAsked;

    FrameWriter(Channel socket) {
        this.socket = socket;
    }

    void setMaxFrameBytes(int bytes) {
        maxFrameBytes = bytes;
    }

    void protocolHeader() {
        buffer().writeLong(Frames.PROTOCOL_HEADER);
    }

    void heartbeat() {
        end(begin(Frames.HEARTBEAT, 0));
    }

    void method(int channel, Method method) {
        end(begin(channel, method));
    }

    void method(int channel, Method method, FieldWriter arguments) {
        end(begin(channel, method).writeBytes(arguments.toArray()));
    }

    /** A {@code basic.ack} or {@code basic.nack} for publishes. */
    void confirm(int channel, Method method, long number, boolean multiple) {
        end(begin(channel, method).writeLong(number).writeBoolean(multiple));
    }

    /** Everything of a delivery but its body. */
    void delivery(Effect.Delivery delivery) {
        String tag = delivery.consumerTag();
        ByteBuf out = begin(delivery.session(), tag == null ? Method.BASIC_GET_OK : Method.BASIC_DELIVER);
        if (tag != null) {
            shortString(out, tag);
        }
        address(out.writeLong(delivery.lease()).writeBoolean(delivery.redelivered()), delivery.message());
        if (tag == null) {
            out.writeInt((int) Math.min(delivery.remaining(), Integer.MAX_VALUE));
        }
        end(out);
        contentHeader(delivery.session(), delivery.message(), delivery.deliveryCount());
    }

    /** Everything of a returned message but its body. */
    void returned(int channel, Message message) {
        ByteBuf out = begin(channel, Method.BASIC_RETURN).writeShort(ReplyCode.NO_ROUTE.number());
        shortString(out, ReplyCode.NO_ROUTE.name());
        address(out, message);
        end(out);
        contentHeader(channel, message, 0);
    }

    void body(int channel, ByteBuffer part) {
        for (int at = part.position(); at < part.limit(); at += maxFrameBytes - Frames.OVERHEAD_BYTES) {
            int length = Math.min(part.limit() - at, maxFrameBytes - Frames.OVERHEAD_BYTES);
            end(begin(Frames.BODY, channel).writeBytes(part.array(), part.arrayOffset() + at, length));
        }
    }

    /** Whether the socket takes more. Once enough has gathered, it is written first. */
    boolean hasRoom() {
        if (buffer != null && buffer.writerIndex() >= WRITE_BYTES) {
            flush();
        }
        return socket.isWritable();
    }

    void flush() {
        ByteBuf full = buffer;
        if (full != null) {
            buffer = null;
            wroteSinceAsked = true;
            var unused = socket.writeAndFlush(full, socket.voidPromise());
        }
    }

    void flushAndClose() {
        flush();
        var unused = socket.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    void release() {
        if (buffer != null) {
            buffer.release();
            buffer = null;
        }
    }

    boolean wroteSinceAsked() {
        boolean wrote = wroteSinceAsked;
        wroteSinceAsked = false;
        return wrote;
    }

    private void contentHeader(int channel, Message message, int deliveryCount) {
        ByteBuf out = begin(Frames.HEADER, channel)
                .writeInt(Method.BASIC_CLASS << 16)
                .writeLong(message.body().size());
        end(out.writeBytes(BrokerHeaders.apply(message.envelope(), deliveryCount)));
    }

    private static void address(ByteBuf out, Message message) {
        shortString(out, message.envelope().address().exchange());
        shortString(out, message.envelope().address().key());
    }

    private static void shortString(ByteBuf out, String text) {
        int lengthAt = out.writerIndex();
        out.setByte(lengthAt, ByteBufUtil.writeUtf8(out.writeByte(0), text));
    }

    private ByteBuf begin(int channel, Method method) {
        return begin(Frames.METHOD, channel).writeInt(method.id());
    }

    private ByteBuf begin(int type, int channel) {
        ByteBuf out = buffer();
        frameStart = out.writerIndex();
        return out.writeMedium(type << 16 | channel).writeInt(0);
    }

    private void end(ByteBuf out) {
        out.setInt(frameStart + 3, out.writerIndex() - frameStart - Frames.PREFIX_BYTES)
                .writeByte(Frames.END);
    }

    private ByteBuf buffer() {
        if (buffer == null) {
            buffer = socket.alloc().ioBuffer(4096);
        }
        return buffer;
    }
}
