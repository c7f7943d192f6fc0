package io.millrace.message;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

public record Message(Envelope envelope, Body body, int weight) {
    /** What the objects of the smallest message take on the heap, about. */
    private static final int OVERHEAD_BYTES = 160;

    /**
     * The weight is the size by which all limits on memory count this message, and is the same on every node. It is kept because
     * the parts have often left the processor's cache by the time that it is needed again.
     */
    public Message(Envelope envelope, Body body) {
        this(envelope, body, OVERHEAD_BYTES + envelope.weight() + body.size());
    }

    /** Only for a message that has just arrived, whose body is in memory. */
    public void write(Encoder out) {
        envelope.write(out);
        out.bytes(((Body.InMemory) body).bytes());
    }

    public static Message read(Decoder in) {
        return new Message(Envelope.read(in), new Body.InMemory(in.bytes()));
    }
}
