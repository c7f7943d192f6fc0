package io.millrace.engine.session;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Context;
import org.jspecify.annotations.Nullable;

/** Carries out the settlements of one command, and defers those that the batch has no time left for. */
final class Settler {
    private final Context context;
    private @Nullable DeferredSettlements deferred;

    Settler(Context context) {
        this.context = context;
        // A command that ends a single lease never has to wait.
        context.allowWork(2);
    }

    void settle(Lease lease, Outcome outcome) {
        if (outcome == Outcome.ACCEPT || context.mayWork()) {
            lease.settle(outcome);
            return;
        }
        if (deferred == null || deferred.isFull()) {
            deferred = new DeferredSettlements(context);
        }
        deferred.add(lease, outcome);
    }
}
