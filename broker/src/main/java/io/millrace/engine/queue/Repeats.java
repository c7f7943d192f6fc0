package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Digest;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Table;

/**
 * The ids that a queue has seen within its window, as rows of the table. The rows are in two generations of a window's length
 * each, so that old ones go by the range, and none needs a timer.
 */
final class Repeats {
    private static final long NO_GENERATION = 0;

    private final Context context;
    private long current = NO_GENERATION;
    private long previous = NO_GENERATION;

    /** When the current generation began. */
    private long sinceMillis;

    Repeats(Context context) {
        this.context = context;
    }

    /** Remembers an id, and returns whether it is new. A repeat does not prolong its window. */
    boolean add(byte[] id, long windowMillis) {
        age(windowMillis);
        Digest digest = Digest.of(id);
        if (hasRecent(current, digest, windowMillis) || hasRecent(previous, digest, windowMillis)) {
            return false;
        }
        if (current == NO_GENERATION) {
            current = context.progress().nextTurn();
            sinceMillis = context.nowMillis();
        }
        table().put(
                        key(current, digest),
                        new Encoder(10).number(context.nowMillis()).toArray());
        return true;
    }

    long dueMillis(long windowMillis) {
        return current == NO_GENERATION && previous == NO_GENERATION ? Task.NEVER : sinceMillis + windowMillis;
    }

    /** Drops the generation whose ids are all older than the window. */
    void age(long windowMillis) {
        if (dueMillis(windowMillis) <= context.nowMillis()) {
            drop(previous);
            previous = current;
            current = NO_GENERATION;
            sinceMillis = context.nowMillis();
        }
    }

    void delete() {
        drop(previous);
        drop(current);
    }

    void write(Encoder out) {
        out.number(current).number(previous).number(sinceMillis);
    }

    void read(Decoder in) {
        current = in.number();
        previous = in.number();
        sinceMillis = in.number();
    }

    private boolean hasRecent(long generation, Digest digest, long windowMillis) {
        byte[] row = generation == NO_GENERATION ? null : table().get(key(generation, digest));
        return row != null && new Decoder(row).number() + windowMillis > context.nowMillis();
    }

    private void drop(long generation) {
        if (generation != NO_GENERATION) {
            table().deleteAll(Stored.REPEAT_ROW, generation);
        }
    }

    private Table table() {
        return context.store().table();
    }

    private static byte[] key(long generation, Digest digest) {
        return Keys.of(Stored.REPEAT_ROW, generation, digest.high(), digest.low());
    }
}
