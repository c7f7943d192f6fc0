package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import java.util.SortedMap;

/**
 * A subscription at one moment.
 *
 * @param endpoint what its subscriber calls its destination; a topic has one subscription for each
 * @param queue where its copies go, or empty if they wait in a mailbox for a front end to carry them
 * @param deadLetterQueue takes the copies that cannot get there, or is empty
 * @param isPending it gets nothing until it is confirmed
 */
public record SubscriptionState(
        String id,
        String endpoint,
        String queue,
        String deadLetterQueue,
        boolean isPending,
        SortedMap<String, String> labels)
        implements Reply {

    public boolean hasMailbox() {
        return queue.isEmpty();
    }

    @Override
    public long fingerprint() {
        return 2L * id.hashCode() + (isPending ? 1 : 0);
    }

    public void write(Encoder out) {
        out.text(id)
                .text(endpoint)
                .text(queue)
                .text(deadLetterQueue)
                .flag(isPending)
                .textMap(labels);
    }

    public static SubscriptionState read(Decoder in) {
        return new SubscriptionState(in.text(), in.text(), in.text(), in.text(), in.flag(), in.textMap());
    }
}
