package io.millrace.protocol.amqp091;

import io.millrace.engine.effect.Effect;
import io.millrace.message.Message;
import io.millrace.message.amqp091.BrokerHeaders;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.protocol.shared.WriteBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;

/** Writes a connection's outgoing frames. */
final class FrameWriter extends WriteBuffer {
    private int maxFrameBytes = 4096;
    private int frameStart;

    FrameWriter(Channel socket) {
        super(socket);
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

    /** A {@code basic.ack} or {@code basic.nack}. */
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

    /** A client's whole message. */
    void publish(int channel, String exchange, String key, boolean mandatory, byte[] properties, byte[] body) {
        ByteBuf out = begin(channel, Method.BASIC_PUBLISH).writeShort(0);
        shortString(out, exchange);
        shortString(out, key);
        end(out.writeBoolean(mandatory));
        end(begin(Frames.HEADER, channel)
                .writeInt(Method.BASIC_CLASS << 16)
                .writeLong(body.length)
                .writeBytes(properties));
        body(channel, ByteBuffer.wrap(body));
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
}
