package io.millrace.bench;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The start of every message's body: who sent it, and the time from which its latency counts. */
record Stamp(int runId, int sender, long sequence, long dueNanos) {
    static final int BYTES = 24;

    static @Nullable Stamp read(byte[] body) {
        if (body.length < BYTES) {
            return null;
        }
        var in = ByteBuffer.wrap(body);
        return new Stamp(in.getInt(), in.getInt(), in.getLong(), in.getLong());
    }

    /** Returns a copy of {@code filler} that starts with this stamp. */
    byte[] onCopyOf(byte[] filler) {
        byte[] body = filler.clone();
        ByteBuffer.wrap(body).putInt(runId).putInt(sender).putLong(sequence).putLong(dueNanos);
        return body;
    }
}
