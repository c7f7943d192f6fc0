package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Task;
import io.millrace.engine.routing.Tap;
import io.millrace.engine.routing.Target;
import io.millrace.engine.view.Count;
import io.millrace.message.Address;
import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import io.millrace.store.OffsetSet;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Spot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends on the messages that one queue gives up on, and keeps those that must not be lost on the way. */
final class DeadLetters {
    /** Above every priority, which marks the ledger of kept dead letters. */
    static final int LEVEL = 256;

    private static final long MIN_RETRY_MILLIS = 1_000;
    private static final long MAX_RETRY_MILLIS = 180_000;

    private final Context context;
    private final Queue queue;
    private @Nullable Ledger kept;
    private long retryAtMillis = Task.NEVER;
    private long retryFrom;

    DeadLetters(Context context, Queue queue) {
        this.context = context;
        this.queue = queue;
    }

    /** The work of moving a message to one queue. The next checkpoint has to copy it. */
    static int cost(Message message) {
        return 1 + message.weight() / 2048;
    }

    void adopt(Ledger ledger) {
        kept = ledger;
    }

    @Nullable
    Ledger kept() {
        return kept;
    }

    long keptCount() {
        return kept == null ? 0 : kept.size();
    }

    long keptBytes() {
        return kept == null ? 0 : kept.bytes();
    }

    long retryAtMillis() {
        return retryAtMillis;
    }

    /** @param source null for a message that never got in, and whose publisher is told so */
    void send(Message message, Death.Reason reason, @Nullable Spot source) {
        QueueOptions options = queue.options();
        context.spendWork(1);
        if (options.deadLetterExchange() == null || (reason == Death.Reason.EXPIRED && options.dropsExpired())) {
            return;
        }
        queue.meter().add(Count.DEAD_LETTERED);
        Address from = message.envelope().address();
        Address to = options.deadLetterKey() == null
                ? new Address(options.deadLetterExchange(), from.key(), from.copyKeys(), from.blindKeys())
                : new Address(options.deadLetterExchange(), options.deadLetterKey());
        Message dead =
                new Message(message.envelope().died(queue.name(), reason, context.nowMillis(), to), message.body());
        boolean keep = source != null && options.keepsRefusedDeadLetters();
        if (!forward(dead, source, keep) && keep) {
            queue.changing();
            if (kept == null) {
                kept = new Ledger(context.store(), queue, LEVEL);
            }
            report(
                    dead,
                    source,
                    List.of(kept.spot(kept.append(new Entry(context.nowMillis(), dead)))),
                    "it is kept until a queue takes it");
            retryAtMillis = Math.min(retryAtMillis, context.nowMillis() + MIN_RETRY_MILLIS);
            queue.wakeBy(retryAtMillis);
        }
    }

    /** Goes on with a pass over all that are kept, so that one without a route does not hold up the others. */
    void retryIfDue() {
        if (kept == null || retryAtMillis > context.nowMillis()) {
            return;
        }
        queue.changing();
        for (long offset = kept.waitingFrom(retryFrom);
                offset != OffsetSet.NONE;
                offset = kept.waitingFrom(retryFrom)) {
            if (!context.mayWork()) {
                return;
            }
            context.spendWork(1);
            Entry entry = kept.read(offset);
            if (forward(entry.message(), kept.spot(offset), true)) {
                kept.release(kept.take(offset, entry).offset());
            }
            retryFrom = offset + 1;
        }
        retryFrom = 0;
        // A pause of a millisecond for each message bounds the share of time that fruitless passes take.
        long pauseMillis = Math.max(MIN_RETRY_MILLIS, Math.min(kept.size(), MAX_RETRY_MILLIS));
        retryAtMillis = kept.size() == 0 ? Task.NEVER : context.nowMillis() + pauseMillis;
    }

    void purge() {
        if (kept != null) {
            kept.purge();
        }
    }

    void delete() {
        if (kept != null) {
            kept.delete();
        }
    }

    void write(Encoder out) {
        out.number(retryAtMillis).number(retryFrom);
    }

    void read(Decoder in) {
        retryAtMillis = in.number();
        retryFrom = in.number();
    }

    /** Returns whether it had somewhere to go, and every queue there took it. */
    private boolean forward(Message dead, @Nullable Spot source, boolean allOrNone) {
        List<Target> routed = queue.host().route(dead.envelope());
        // It would otherwise be kept for ever, and it takes a consumer to send it round again.
        boolean mayLap = allOrNone && dead.envelope().deaths().get(0).reason() == Death.Reason.DELIVERY_LIMIT;
        List<Target> targets = routed.stream()
                .filter(target -> mayLap || !wouldLoop(dead.envelope(), target))
                .toList();
        List<Target> willing = targets.stream()
                .filter(target -> target.hasRoomForDeadLetter(dead.body().size()))
                .toList();
        boolean whole = !targets.isEmpty() && willing.size() == targets.size();
        context.spendWork((long) targets.size() * cost(dead));
        if (whole || (!allOrNone && !willing.isEmpty())) {
            Entry entry = new Entry(context.nowMillis(), dead);
            List<Spot> spots = new ArrayList<>(willing.size());
            willing.forEach(target -> spots.add(target.append(entry)));
            report(dead, source, spots, whole ? "" : "another queue was full");
        }
        if (willing.isEmpty() && !allOrNone) {
            CatchAll.Cause cause = routed.isEmpty()
                    ? CatchAll.Cause.NO_ROUTE
                    : targets.isEmpty() ? CatchAll.Cause.CYCLE : CatchAll.Cause.FULL;
            Spot caught = queue.host().catchAll().offer(context, dead, cause);
            context.spendWork(caught != null ? cost(dead) : 0);
            report(dead, source, caught == null ? List.of() : List.of(caught), cause.words());
        }
        return whole;
    }

    /** A message may come back to a queue only if a consumer has rejected it since. Nothing else would stop it. */
    static boolean wouldLoop(Envelope envelope, Target target) {
        if (target instanceof Tap) {
            // It has its exchange's name, which a queue may have too.
            return false;
        }
        for (Death death : envelope.deaths()) {
            if (death.reason() == Death.Reason.REJECTED) {
                return false;
            }
            if (death.queue().equals(target.name())) {
                return true;
            }
        }
        return false;
    }

    private void report(Message dead, @Nullable Spot source, List<Spot> spots, String detail) {
        context.witness().forwarded(Happening.DEAD_LETTERED, queue.host().name(), dead, source, spots, detail);
    }
}
