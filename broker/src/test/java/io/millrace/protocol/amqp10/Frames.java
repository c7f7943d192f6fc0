package io.millrace.protocol.amqp10;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** A client's frames, all on channel 0, for what client libraries will not send. */
final class Frames {
    static final byte[] HEADER =
            ByteBuffer.allocate(8).putLong(FrameReader.AMQP_HEADER).array();
    static final byte[] SASL_HEADER =
            ByteBuffer.allocate(8).putLong(FrameReader.SASL_HEADER).array();

    /** What the server has sent. A protocol header and a heartbeat have no performative. */
    record Received(@Nullable Object performative, byte[] payload) {}

    private Frames() {}

    static byte[] concat(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            all.writeBytes(part);
        }
        return all.toByteArray();
    }

    static byte[] encode(Object... values) {
        return new Codec().encode(List.of(values));
    }

    /** A performative, and after a transfer the sections of its message. */
    static byte[] frame(Object... values) {
        return around(FrameReader.AMQP_FRAME, encode(values));
    }

    static byte[] around(int type, byte[] body) {
        int size = FrameReader.PREFIX_BYTES + body.length;
        return ByteBuffer.allocate(size)
                .putInt(size)
                .putInt(2 << 24 | type << 16)
                .put(body)
                .array();
    }

    /** All that precedes a link, for guest. */
    static byte[] opening(Open open) {
        return concat(
                HEADER,
                frame(open.setContainerId("raw")),
                frame(new Begin().setNextOutgoingId(0).setIncomingWindow(1_000).setOutgoingWindow(1_000)));
    }

    static Attach sender(int handle, @Nullable String address) {
        return new Attach()
                .setName("link-" + handle)
                .setHandle(handle)
                .setRole(Role.SENDER)
                .setInitialDeliveryCount(0)
                .setSource(new Source())
                .setTarget(new Target().setAddress(address));
    }

    static Attach receiver(int handle, Source source) {
        return new Attach()
                .setName("link-" + handle)
                .setHandle(handle)
                .setRole(Role.RECEIVER)
                .setSource(source)
                .setTarget(new Target().setAddress("me"));
    }

    static Flow credit(int handle, int limit) {
        return new Flow()
                .setNextIncomingId(0)
                .setIncomingWindow(1_000)
                .setNextOutgoingId(0)
                .setOutgoingWindow(1_000)
                .setHandle(handle)
                .setDeliveryCount(0)
                .setLinkCredit(limit);
    }

    static Transfer transfer(int handle, int id) {
        return new Transfer().setHandle(handle).setDeliveryId(id).setDeliveryTag(new byte[] {(byte) id});
    }

    /** It leaves the delivery for the server to settle. */
    static Disposition outcome(long id, DeliveryState state) {
        return new Disposition().setRole(Role.RECEIVER).setFirst(id).setState(state);
    }

    static Received read(DataInputStream in) throws IOException {
        ByteBuffer prefix = ByteBuffer.allocate(8).putLong(in.readLong());
        byte[] body = new byte[prefix.get(0) == 'A' ? 0 : prefix.getInt(0) - FrameReader.PREFIX_BYTES];
        in.readFully(body);
        if (body.length == 0) {
            return new Received(null, body);
        }
        if (prefix.get(5) == FrameReader.SASL_FRAME) {
            return new Received(Codec.readSasl(body), new byte[0]);
        }
        ProtonByteArrayBuffer buffer = Codec.wrap(body);
        return new Received(new Codec().read(buffer), Codec.toArray(buffer));
    }
}
