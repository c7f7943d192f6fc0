package io.millrace.protocol.amqp10;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.command.Commit;
import io.millrace.engine.command.CommitAcross;
import io.millrace.engine.command.Publish;
import io.millrace.node.Link;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Publishes and settlements, gathered at the door until they become one command. */
final class Transaction {
    private static final int SETTLEMENT_BYTES = 96;

    /** Hears what has become of a settlement. */
    interface Listener {
        void onEnd(boolean committed);
    }

    private final Controller owner;
    private final Link link;
    private final long maxBytes;
    private final List<Publish> publishes = new ArrayList<>();
    private final List<Settlement> settlements = new ArrayList<>();
    private final List<Listener> listeners = new ArrayList<>();
    private final Set<Routes> senders = new HashSet<>();
    private long bytes;

    /** Why it can only be rolled back. */
    private @Nullable AmqpException doom;

    Transaction(Controller owner, Link link, long maxBytes) {
        this.owner = owner;
        this.link = link;
        this.maxBytes = maxBytes;
    }

    Controller owner() {
        return owner;
    }

    void publish(Publish publish, Routes routes) {
        grow(publish.message().weight());
        if (doom != null) {
            throw doom;
        }
        publishes.add(publish);
        senders.add(routes);
    }

    void settle(int session, long lease, Verdict verdict, Listener listener) {
        listeners.add(listener);
        if (doom == null
                && (settlements.isEmpty()
                        || !settlements.get(settlements.size() - 1).extend(session, lease, verdict))) {
            settlements.add(new Settlement(session, lease, verdict));
            grow(SETTLEMENT_BYTES
                    + (verdict.notes().entries().isEmpty()
                            ? 0
                            : verdict.notes().toString().length()));
        }
    }

    CompletableFuture<?> commit() {
        CompletableFuture<?> result = doom != null
                ? failedFuture(doom)
                : owner.ask(new CommitAcross(
                        new Commit(publishes),
                        settlements.stream().map(Settlement::toPart).toList()));
        link.endTransaction(bytes);
        return result.whenComplete((done, failure) -> {
            if (failure != null) {
                senders.forEach(Routes::forgetAll);
            }
            listeners.forEach(listener -> listener.onEnd(failure == null));
        });
    }

    void rollBack() {
        link.endTransaction(bytes);
        listeners.forEach(listener -> listener.onEnd(false));
    }

    /** A part of it has gone astray, and the rest must not take effect alone. */
    void spoil(AmqpException why) {
        if (doom == null) {
            doom = why;
        }
    }

    private void grow(long more) {
        if (doom != null) {
            return;
        }
        if (bytes + more > maxBytes) {
            doom = Condition.LIMIT_EXCEEDED.because(
                    "the transaction is larger than the maximum of " + maxBytes + " bytes");
        } else if (link.growTransaction(more)) {
            bytes += more;
        } else {
            doom = Condition.LIMIT_EXCEEDED.because("not enough memory for so many open transactions; commit sooner");
        }
    }
}
