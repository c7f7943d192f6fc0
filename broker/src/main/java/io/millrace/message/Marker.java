package io.millrace.message;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Ends a producer's transaction in one partition. It takes an offset, and no application sees it. */
public record Marker(long producerId, int epoch, boolean committed) {
    public static Marker of(Message message) {
        Decoder in = new Decoder(message.envelope().properties());
        return new Marker(in.number(), in.count(), in.flag());
    }

    public Message toMessage() {
        byte[] fields =
                new Encoder(24).number(producerId).number(epoch).flag(committed).toArray();
        return new Message(Envelope.bare(Format.MARKER, fields), new Body.InMemory(new byte[0]));
    }
}
