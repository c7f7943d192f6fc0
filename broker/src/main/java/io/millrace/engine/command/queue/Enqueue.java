package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.message.Message;
import java.util.List;

/** Puts each message straight into the queue that is named with it. One that cannot go does not stop the others. */
public record Enqueue(List<Item> items) implements Request<Enqueue.Result> {
    public static final byte[] NO_MEMO = {};

    /** The memo is a few bytes that a queue which drops repeats keeps with the message's id. */
    public record Item(QueueRef queue, Message message, byte[] memo) {
        public Item(String queue, Message message) {
            this(QueueRef.named(queue), message, NO_MEMO);
        }
    }

    public enum Fate {
        STORED,
        /** The queue has seen its id within its window. */
        REPEAT,
        /** The name is free, or a stream's, or that of a connection's own queue. */
        NO_QUEUE,
        FULL
    }

    /** For a repeat, the offset and the memo are those of the message that it repeats. */
    public record Placement(Fate fate, long offset, byte[] memo) {}

    /** One placement for each item. */
    public record Result(List<Placement> placements) implements Reply {
        @Override
        public long fingerprint() {
            long sum = 0;
            for (Placement placement : placements) {
                sum = 31 * (31 * sum + placement.fate().name().hashCode()) + placement.offset();
            }
            return sum;
        }
    }

    @Override
    public Kind kind() {
        return Kind.ENQUEUE;
    }

    @Override
    public long weight() {
        long weight = 0;
        for (Item item : items) {
            weight += item.queue().name().length() + item.message().weight();
        }
        return weight;
    }

    @Override
    public void write(Encoder out) {
        out.list(items, (item, next) -> {
            item.message().write(item.queue().write(next));
            next.bytes(item.memo());
        });
    }

    public static Enqueue read(Decoder in) {
        return new Enqueue(in.list(next -> new Item(QueueRef.read(next), Message.read(next), next.bytes())));
    }
}
