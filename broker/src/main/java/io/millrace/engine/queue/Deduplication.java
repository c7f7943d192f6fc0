package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Digest;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Task;
import io.millrace.message.Message;
import org.jspecify.annotations.Nullable;

/** A queue's memory of ids, which the queue saves. Most queues never have any. */
final class Deduplication {
    private final Context context;
    private final Queue queue;
    private @Nullable Repeats repeats;

    Deduplication(Context context, Queue queue) {
        this.context = context;
        this.queue = queue;
    }

    boolean isRepeat(Message message) {
        Digest id = Repeats.ofMessage(message, queue.options());
        return id != null && recall(id) != null;
    }

    /** Remembers a message's id. Returns false for a repeat. */
    boolean admit(Message message) {
        Digest id = Repeats.ofMessage(message, queue.options());
        if (id != null) {
            if (recall(id) != null) {
                return false;
            }
            remember(id, Enqueue.NO_MEMO);
        }
        return true;
    }

    /** The memo of an id that it has seen within its window, or null. A repeat does not prolong that. */
    byte @Nullable [] recall(Digest id) {
        return repeats == null ? null : repeats.find(id, windowMillis());
    }

    void remember(Digest id, byte[] memo) {
        queue.changing();
        if (repeats == null) {
            repeats = new Repeats(context);
        }
        repeats.add(id, memo, windowMillis());
        queue.wakeBy(dueMillis());
    }

    long dueMillis() {
        return repeats == null ? Task.NEVER : repeats.dueMillis(windowMillis());
    }

    void age() {
        if (repeats != null) {
            queue.changing();
            repeats.age(windowMillis());
        }
    }

    void forgetAll() {
        if (repeats != null) {
            queue.changing();
            repeats.delete();
            repeats = null;
        }
    }

    void write(Encoder out) {
        out.flag(repeats != null);
        if (repeats != null) {
            repeats.write(out);
        }
    }

    void read(Decoder in) {
        if (in.flag()) {
            repeats = new Repeats(context);
            repeats.read(in);
        }
    }

    private long windowMillis() {
        return queue.options().dedupWindowMillis();
    }
}
