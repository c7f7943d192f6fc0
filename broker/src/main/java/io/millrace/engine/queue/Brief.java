package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Task;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.store.Entry;

/**
 * All that a ledger must know of a message to let it wait. A held message's row has it, because messages fall due in another
 * order than they lie in, and reading each would cost a block.
 */
record Brief(int bodyBytes, long readyMillis, long ownDeadline) {
    /** When a message's own delay is over. Its time to live counts from then. */
    static long readyMillis(Entry entry) {
        return entry.timeMillis()
                + Math.min(entry.message().envelope().delay().lengthAt(entry.timeMillis()), Delay.MAX_MILLIS);
    }

    /** When a message expires by its own TTL, or {@link Task#NEVER}. */
    static long ownDeadline(Entry entry) {
        long ttlMillis = entry.message().envelope().ttlMillis();
        return ttlMillis == Envelope.NO_TTL ? Task.NEVER : readyMillis(entry) + ttlMillis;
    }

    static byte[] encode(Entry entry, long dueMillis) {
        return new Encoder(32)
                .number(entry.message().body().size())
                .signed(dueMillis - readyMillis(entry))
                .signed(entry.message().envelope().ttlMillis())
                .toArray();
    }

    static Brief decode(byte[] row, long dueMillis) {
        Decoder in = new Decoder(row);
        int bodyBytes = in.count();
        long readyMillis = dueMillis - in.signed();
        long ttlMillis = in.signed();
        return new Brief(bodyBytes, readyMillis, ttlMillis == Envelope.NO_TTL ? Task.NEVER : readyMillis + ttlMillis);
    }
}
