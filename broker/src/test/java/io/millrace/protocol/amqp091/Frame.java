package io.millrace.protocol.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A frame as a test writes or reads it, whether or not it makes sense. */
record Frame(int type, int channel, byte[] payload) {
    static final byte[] PROTOCOL_HEADER = {'A', 'M', 'Q', 'P', 0, 0, 9, 1};

    static Frame method(int channel, Method method, FieldWriter arguments) {
        byte[] id = new FieldWriter().uint32(method.id()).toArray();
        return new Frame(Frames.METHOD, channel, concat(id, arguments.toArray()));
    }

    static Frame method(int channel, Method method) {
        return method(channel, method, new FieldWriter());
    }

    static Frame startOk(String password) {
        Fields capabilities = Fields.EMPTY
                .with("connection.blocked", Value.of(true))
                .with("authentication_failure_close", Value.of(true));
        return method(
                0,
                Method.CONNECTION_START_OK,
                new FieldWriter()
                        .table(Fields.EMPTY.with("capabilities", capabilities))
                        .shortString("PLAIN")
                        .longString(("\0guest\0" + password).getBytes(UTF_8))
                        .shortString("en_US"));
    }

    static Frame tuneOk(int channels, int frameBytes, int heartbeatSeconds) {
        return method(
                0,
                Method.CONNECTION_TUNE_OK,
                new FieldWriter().uint16(channels).uint32(frameBytes).uint16(heartbeatSeconds));
    }

    /** From the protocol header to the opening of channel 1. The server answers with four methods. */
    static byte[] opening(int heartbeatSeconds) {
        Frame open = method(
                0, Method.CONNECTION_OPEN, new FieldWriter().shortString("/").uint16(0));
        return concat(PROTOCOL_HEADER, bytes(startOk("guest"), tuneOk(0, 0, heartbeatSeconds), open, openChannel(1)));
    }

    static Frame openChannel(int channel) {
        return method(channel, Method.CHANNEL_OPEN, new FieldWriter().shortString(""));
    }

    /** Of the connection on channel 0, and else of the channel. */
    static Frame close(int channel) {
        return method(
                channel,
                channel == 0 ? Method.CONNECTION_CLOSE : Method.CHANNEL_CLOSE,
                new FieldWriter().uint16(200).shortString("").uint32(0));
    }

    /** On channel 1, a method whose arguments start with a ticket and a name. */
    static Frame about(String name, Method method, FieldWriter rest) {
        byte[] start = new FieldWriter()
                .uint32(method.id())
                .uint16(0)
                .shortString(name)
                .toArray();
        return new Frame(Frames.METHOD, 1, concat(start, rest.toArray()));
    }

    static Frame declare(String queue, Fields arguments) {
        return about(queue, Method.QUEUE_DECLARE, new FieldWriter().octet(2).table(arguments));
    }

    static Frame consume(String queue, String tag) {
        return about(
                queue,
                Method.BASIC_CONSUME,
                new FieldWriter().shortString(tag).octet(0).table(Fields.EMPTY));
    }

    static Frame publish(int channel, String queue) {
        return method(
                channel,
                Method.BASIC_PUBLISH,
                new FieldWriter().uint16(0).shortString("").shortString(queue).octet(0));
    }

    static Frame header(int channel, long bodyBytes) {
        return header(channel, bodyBytes, new FieldWriter().uint16(0));
    }

    static Frame header(int channel, long bodyBytes, FieldWriter properties) {
        byte[] start = new FieldWriter()
                .uint16(Method.BASIC_CLASS)
                .uint16(0)
                .int64(bodyBytes)
                .toArray();
        return new Frame(Frames.HEADER, channel, concat(start, properties.toArray()));
    }

    static Frame body(int channel, int bytes) {
        return new Frame(Frames.BODY, channel, new byte[bytes]);
    }

    static byte[] bytes(Frame... frames) {
        ByteBuffer all = ByteBuffer.allocate(Arrays.stream(frames)
                .mapToInt(frame -> frame.payload.length + Frames.OVERHEAD_BYTES)
                .sum());
        for (Frame frame : frames) {
            all.put((byte) frame.type).putShort((short) frame.channel).putInt(frame.payload.length);
            all.put(frame.payload).put((byte) Frames.END);
        }
        return all.array();
    }

    static byte[] concat(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }

    static Frame read(DataInputStream in) throws IOException {
        Frame frame = new Frame(in.readUnsignedByte(), in.readUnsignedShort(), new byte[in.readInt()]);
        in.readFully(frame.payload);
        assertThat(in.readUnsignedByte()).isEqualTo(Frames.END);
        return frame;
    }

    /** The method's name; for a close also its code, its text and the method that it blames. */
    @Override
    public String toString() {
        if (type != Frames.METHOD) {
            return type == Frames.HEARTBEAT ? "heartbeat" : type == Frames.HEADER ? "header" : "body";
        }
        FieldReader in = new FieldReader(ByteBuffer.wrap(payload));
        Method method = Method.of((int) in.uint32());
        return method == Method.CONNECTION_CLOSE || method == Method.CHANNEL_CLOSE
                ? method + " " + in.uint16() + " " + in.shortString() + " (" + Method.of((int) in.uint32()) + ")"
                : method.toString();
    }
}
