package io.millrace.journal;

import java.nio.ByteBuffer;

/** What stands at one index of a journal. */
public record JournalEntry(long index, long term, Kind kind, ByteBuffer content) {
    /** Stored by position. */
    public enum Kind {
        BATCH,
        /** Its content is a {@link Membership}. */
        MEMBERSHIP,
        /** It stands for all entries up to its index, which a checkpoint from another node covers. */
        ANCHOR
    }

    /** As {@link Journal#read} gives it. */
    ByteBuffer batch() {
        return kind == Kind.BATCH ? content.duplicate() : ByteBuffer.allocate(0);
    }
}
