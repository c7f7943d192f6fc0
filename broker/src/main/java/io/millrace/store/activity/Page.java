package io.millrace.store.activity;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.nio.ByteBuffer;

/**
 * Encoded events, in their order.
 *
 * @param index of the last batch that had begun when the page was finished
 */
record Page(long index, byte[] events) {
    static Page decode(ByteBuffer bytes) {
        Decoder in = new Decoder(bytes);
        return new Page(in.number(), in.bytes());
    }

    ByteBuffer encode() {
        return new Encoder(events.length + 32).number(index).bytes(events).view();
    }
}
