package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Digest;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.core.Context;
import io.millrace.engine.view.Count;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import io.millrace.store.activity.Spot;
import java.util.ArrayList;
import java.util.List;

/** Takes messages for queues that are named outright, without an exchange. */
public final class Intake {
    private Intake() {}

    public static Enqueue.Result enqueue(VirtualHost host, Enqueue request, String sender) {
        SharedQueues queues = new SharedQueues(host);
        List<Enqueue.Placement> placements = new ArrayList<>(request.items().size());
        for (Enqueue.Item item : request.items()) {
            Queue queue = queues.find(item.queue());
            placements.add(queue == null ? nowhere(Enqueue.Fate.NO_QUEUE) : place(host.context(), queue, item, sender));
        }
        return new Enqueue.Result(placements);
    }

    private static Enqueue.Placement place(Context context, Queue queue, Enqueue.Item item, String sender) {
        Message message = item.message();
        // It may push another message out of a full queue.
        context.allowWork(1L + DeadLetters.cost(message));
        Ledger ledger = queue.level(queue.options().level(message.envelope().priority()));
        long offset = ledger == null ? 0 : ledger.nextOffset();
        Digest id = Repeats.ofMessage(message, queue.options());
        byte[] earlier = id == null ? null : queue.deduplication().recall(id);
        if (earlier != null) {
            report(queue, sender, message, List.of(), Publication.repeatIn(queue));
            // One that came through an exchange has left no memo.
            Decoder in = new Decoder(earlier);
            return in.hasMore()
                    ? new Enqueue.Placement(Enqueue.Fate.REPEAT, in.number(), in.bytes())
                    : nowhere(Enqueue.Fate.REPEAT);
        }
        if (!queue.hasRoomFor(1, message.body().size())) {
            report(queue, sender, message, List.of(), Publication.fullness(queue));
            queue.onRefused(message);
            return nowhere(Enqueue.Fate.FULL);
        }
        if (id != null) {
            queue.deduplication()
                    .remember(
                            id,
                            new Encoder(32).number(offset).bytes(item.memo()).toArray());
        }
        report(queue, sender, message, List.of(queue.append(new Entry(context.nowMillis(), message))), "");
        return new Enqueue.Placement(Enqueue.Fate.STORED, offset, item.memo());
    }

    private static Enqueue.Placement nowhere(Enqueue.Fate fate) {
        return new Enqueue.Placement(fate, 0, Enqueue.NO_MEMO);
    }

    private static void report(Queue queue, String sender, Message message, List<Spot> spots, String remark) {
        queue.host().meter().add(Count.PUBLISHED);
        queue.host().meter().add(Count.ROUTED, spots.size());
        queue.witness().published(queue.host().name(), sender, message, spots, remark, queue.tracedHeaders());
    }
}
