package io.millrace.admin.management;

import io.millrace.admin.AnswerRoom;
import io.millrace.engine.command.Get;
import io.millrace.engine.effect.Effect;
import io.millrace.node.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Gets messages one after another, until it has enough, the queue is empty, or the answer has no more room. */
final class Taking {
    private static final int MAX_BYTES = 16 << 20;

    private final Get next;
    private final long count;
    private final AnswerRoom room;
    private final List<Effect.Delivery> taken = new ArrayList<>();
    private final CompletableFuture<List<Effect.Delivery>> done = new CompletableFuture<>();
    private long bytes;

    Taking(Get next, long count, AnswerRoom room) {
        this.next = next;
        this.count = count;
        this.room = room;
    }

    CompletableFuture<List<Effect.Delivery>> from(Caller caller) {
        room.requireSome();
        goOn(caller, count > 0);
        return done;
    }

    private void goOn(Caller caller, boolean wantsMore) {
        if (!wantsMore) {
            done.complete(taken);
            return;
        }
        var unused = caller.converse(next).whenComplete((effects, failure) -> {
            if (failure != null) {
                done.completeExceptionally(failure);
            } else {
                goOn(caller, effects.get(effects.size() - 1) instanceof Effect.Delivery delivery && keep(delivery));
            }
        });
    }

    /** Returns whether it wants more. */
    private boolean keep(Effect.Delivery delivery) {
        taken.add(delivery);
        bytes += delivery.message().weight();
        return room.take(delivery.message().weight()) && bytes < MAX_BYTES && taken.size() < count;
    }
}
