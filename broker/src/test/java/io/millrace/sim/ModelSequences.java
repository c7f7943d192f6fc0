package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.stream.Append;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** In one partition, a producer's batches stand once each and in their order, unless it was silent for too long. */
final class ModelSequences {
    private static final int REPEATS_KNOWN = 5;

    private record Numbers(long producerId, int epoch, int first, int count) {}

    /** @param batches those that the partition must know again, the newest last */
    private record Recent(List<Numbers> batches, long lastMillis) {}

    private final Map<Long, Recent> byProducer = new HashMap<>();
    private final Map<Long, Numbers> byOffset = new HashMap<>();

    void judge(Append append, Reply reply, long end, boolean isInTransaction, StreamModel.Moment now) {
        Append.Sequence sequence = append.sequence();
        Numbers batch = new Numbers(sequence.producerId(), sequence.epoch(), sequence.first(), append.count());
        Recent recent = byProducer.get(batch.producerId());
        boolean isRemembered = recent != null
                && (isInTransaction
                        || now.millis() - recent.lastMillis() < now.rules().producerExpiryMillis());
        if (reply instanceof Append.Result result && result.offset() < end) {
            check(batch.equals(byOffset.get(result.offset())), "a new batch was taken for a repeat", batch, result);
        } else if (reply instanceof Append.Result) {
            check(
                    !isRemembered || follows(batch, recent),
                    "a batch was doubled, or one before it is lost",
                    batch,
                    recent);
            List<Numbers> known = new ArrayList<>(isRemembered ? recent.batches() : List.of());
            known.removeIf(earlier -> earlier.epoch() != batch.epoch());
            known.add(batch);
            byProducer.put(
                    batch.producerId(),
                    new Recent(known.subList(Math.max(0, known.size() - REPEATS_KNOWN), known.size()), now.millis()));
            byOffset.put(end, batch);
        } else if (Step.isRefusal(reply, Refusal.Reason.OUT_OF_SEQUENCE, Refusal.Reason.STALE_EPOCH)) {
            check(
                    recent != null
                            && !follows(batch, recent)
                            && !recent.batches().contains(batch),
                    "a batch was refused in its turn",
                    batch,
                    recent);
        }
    }

    private static boolean follows(Numbers batch, Recent recent) {
        Numbers last = recent.batches().get(recent.batches().size() - 1);
        return batch.epoch() == last.epoch()
                ? batch.first() == last.first() + last.count()
                : batch.epoch() > last.epoch() && batch.first() == 0;
    }
}
