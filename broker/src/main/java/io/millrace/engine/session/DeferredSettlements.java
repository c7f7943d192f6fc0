package io.millrace.engine.session;

import io.millrace.codec.Encoder;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.store.Saved;
import java.util.ArrayDeque;

/** Leases that have ended, but whose messages are yet to be returned or dead-lettered, as when a million end at once. */
final class DeferredSettlements extends Task {
    private static final int CAPACITY = 512;

    private record Settlement(Lease lease, Outcome outcome) {}

    private final ArrayDeque<Settlement> waiting = new ArrayDeque<>();

    DeferredSettlements(Context context) {
        super(context);
        runAt(context.nowMillis());
    }

    private DeferredSettlements(Context context, Saved saved) {
        super(context, saved);
    }

    /** Nothing refers to it but its timer. */
    static void restore(Context context, Saved saved, Restored restored) {
        DeferredSettlements deferred = new DeferredSettlements(context, saved);
        saved.state()
                .list(in -> new Settlement(new Lease(in, restored), in.choice(Outcome.values())))
                .forEach(deferred::hold);
    }

    boolean isFull() {
        return waiting.size() == CAPACITY;
    }

    void add(Lease lease, Outcome outcome) {
        touch();
        hold(new Settlement(lease, outcome));
    }

    private void hold(Settlement settlement) {
        waiting.add(settlement);
        settlement.lease().countDeferred(settlement.outcome(), 1);
    }

    @Override
    protected void run() {
        touch();
        while (!waiting.isEmpty() && context().mayWork()) {
            Settlement next = waiting.remove();
            next.lease().countDeferred(next.outcome(), -1);
            next.lease().settle(next.outcome());
        }
        if (waiting.isEmpty()) {
            endTask();
        }
    }

    @Override
    protected int kind() {
        return Stored.SETTLEMENTS;
    }

    @Override
    protected void writeFields(Encoder out) {
        out.list(waiting, (settlement, to) -> {
            settlement.lease().write(to);
            to.choice(settlement.outcome());
        });
    }
}
