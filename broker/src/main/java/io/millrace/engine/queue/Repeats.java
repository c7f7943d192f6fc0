package io.millrace.engine.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Decoder;
import io.millrace.codec.Digest;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.message.Message;
import io.millrace.message.Neutral;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Table;
import org.jspecify.annotations.Nullable;

/**
 * The ids that a queue or a topic has seen within its window, as rows of the table. The rows are in two generations of a window's length
 * each, so that old ones go by the range, and none needs a timer.
 */
public final class Repeats {
    private static final long NO_GENERATION = 0;

    private final Context context;
    private long current = NO_GENERATION;
    private long previous = NO_GENERATION;

    /** When the current generation began. */
    private long sinceMillis;

    public Repeats(Context context) {
        this.context = context;
    }

    /** What a repeat of this message is known by; null if it has no id, or its queue drops no repeats. */
    static @Nullable Digest ofMessage(Message message, QueueOptions options) {
        if (options.dedupWindowMillis() == 0) {
            return null;
        }
        Neutral sent = message.envelope().sent();
        byte[] id = sent.deduplicationId();
        if (id == null) {
            return null;
        }
        byte[] group = options.dedupsWithinGroup() ? sent.group() : null;
        return Digest.of(
                group == null ? id : new Encoder().bytes(group).bytes(id).toArray());
    }

    /** The same for a request to borrow. Its halves are swapped, so that no message's id can stand for it. */
    static Digest ofAttempt(String attempt) {
        Digest plain = Digest.of(attempt.getBytes(UTF_8));
        return new Digest(/* high= */ plain.low(), /* low= */ plain.high());
    }

    /** The memo of an id that was seen within the window, or null. */
    public byte @Nullable [] find(Digest id, long windowMillis) {
        byte[] memo = find(current, id, windowMillis);
        return memo != null ? memo : find(previous, id, windowMillis);
    }

    public void add(Digest id, byte[] memo, long windowMillis) {
        age(windowMillis);
        if (current == NO_GENERATION) {
            current = context.progress().nextTurn();
            sinceMillis = context.nowMillis();
        }
        table().put(
                        key(current, id),
                        new Encoder().number(context.nowMillis()).bytes(memo).toArray());
    }

    public long dueMillis(long windowMillis) {
        return current == NO_GENERATION && previous == NO_GENERATION ? Task.NEVER : sinceMillis + windowMillis;
    }

    /** Drops the generation whose ids are all older than the window. */
    public void age(long windowMillis) {
        if (dueMillis(windowMillis) <= context.nowMillis()) {
            drop(previous);
            previous = current;
            current = NO_GENERATION;
            sinceMillis = context.nowMillis();
        }
    }

    public void delete() {
        drop(previous);
        drop(current);
    }

    public void write(Encoder out) {
        out.number(current).number(previous).number(sinceMillis);
    }

    public void read(Decoder in) {
        current = in.number();
        previous = in.number();
        sinceMillis = in.number();
    }

    private byte @Nullable [] find(long generation, Digest id, long windowMillis) {
        byte[] row = generation == NO_GENERATION ? null : table().get(key(generation, id));
        Decoder in = row == null ? null : new Decoder(row);
        return in != null && in.number() + windowMillis > context.nowMillis() ? in.bytes() : null;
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
