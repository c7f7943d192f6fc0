package io.millrace.protocol.amqp10;

import java.util.ArrayDeque;
import java.util.Comparator;
import org.agrona.collections.Int2ObjectHashMap;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Role;
import org.jspecify.annotations.Nullable;

/** The deliveries that one session's client has yet to settle, and what its dispositions do to them. */
final class Unsettled {
    /** Leases that run out leave their entries behind, so the engine's limit on leases does not bound these. */
    private static final int MAX_ENTRIES = 1 << 20;

    private static final class Entry {
        final int id;
        final Receiver link;
        final long lease;

        /** Its outcome waits for a transaction. */
        boolean enlisted;

        boolean settledByClient;

        Entry(int id, Receiver link, long lease) {
            this.id = id;
            this.link = link;
            this.lease = lease;
        }
    }

    private final AmqpSession session;
    private final Int2ObjectHashMap<Entry> entries = new Int2ObjectHashMap<>();

    /** What the current disposition has yet to be applied to. */
    private final ArrayDeque<Entry> covered = new ArrayDeque<>(0);

    Unsettled(AmqpSession session) {
        this.session = session;
    }

    void add(int id, Receiver link, long lease) {
        if (entries.size() >= MAX_ENTRIES) {
            throw Condition.LIMIT_EXCEEDED.because("a session may leave " + MAX_ENTRIES + " deliveries unsettled");
        }
        entries.put(id, new Entry(id, link, lease));
    }

    /** Only once the client has detached: until then it may not know that the link has ended. */
    void forget(Endpoint link) {
        entries.values().stream()
                .filter(entry -> entry.link == link)
                .toList()
                .forEach(entry -> entries.remove(entry.id));
    }

    /** Returns false if the frame has to wait for the rest of its range, where each delivery may take a command of its own. */
    boolean onDisposition(Disposition disposition) {
        DeliveryState state = disposition.getState();
        Verdict verdict = Verdict.of(
                state instanceof TransactionalState enlisted ? enlisted.getOutcome() : state, session.conversation());
        if (verdict == null && !disposition.getSettled()) {
            return true;
        }
        if (covered.isEmpty()) {
            cover(disposition);
        }
        while (!covered.isEmpty()) {
            apply(covered.remove(), disposition, verdict);
            if (!covered.isEmpty() && session.conversation().isCongested()) {
                return false;
            }
        }
        return true;
    }

    private void cover(Disposition disposition) {
        int first = (int) disposition.getFirst();
        long span = disposition.hasLast() ? Integer.toUnsignedLong((int) disposition.getLast() - first) : 0;
        if (span < entries.size()) {
            for (int i = 0; i <= span; i++) {
                Entry entry = entries.get(first + i);
                if (entry != null) {
                    covered.add(entry);
                }
            }
        } else {
            // A range may be far longer than what is in it.
            entries.values().stream()
                    .filter(entry -> Integer.toUnsignedLong(entry.id - first) <= span)
                    .sorted(Comparator.comparingLong(entry -> Integer.toUnsignedLong(entry.id - first)))
                    .forEachOrdered(covered::add);
        }
    }

    private void apply(Entry entry, Disposition disposition, @Nullable Verdict given) {
        DeliveryState state = disposition.getState();
        entry.settledByClient |= disposition.getSettled();
        if (entry.enlisted) {
            return;
        }
        if (!entry.link.isAttached()) {
            session.conversation().transactions().spoil(state, entry.link.whyEnded());
            return;
        }
        Verdict verdict = given == null ? entry.link.defaultVerdict() : given;
        if (state instanceof TransactionalState enlisted) {
            enlist(entry, enlisted, verdict);
            return;
        }
        entries.remove(entry.id);
        if (disposition.getSettled()) {
            entry.link.settle(entry.lease, verdict);
        } else {
            var unused = entry.link
                    .settleAndConfirm(entry.lease, verdict)
                    .whenComplete((done, failure) -> session.settle(
                            Role.SENDER,
                            entry.id,
                            failure == null
                                    ? confirmation(state)
                                    : new Rejected(EntityOperations.lockLost().toError())));
        }
    }

    /** The outcome that took effect, without what came with it. */
    private DeliveryState confirmation(DeliveryState asked) {
        if (asked instanceof Modified modified) {
            return modified.isUndeliverableHere() && session.conversation().isServiceBus()
                    ? new Rejected(Condition.NOT_IMPLEMENTED
                            .because("deferral is not supported; the message was abandoned")
                            .toError())
                    : new Modified(modified.isDeliveryFailed(), modified.isUndeliverableHere());
        }
        return asked instanceof Rejected ? new Rejected() : asked;
    }

    /** After a rollback, one that the client has settled goes back to its queue, and any other is the client's again. */
    private void enlist(Entry entry, TransactionalState state, Verdict verdict) {
        Transaction transaction = session.conversation().transactions().find(state.getTxnId());
        if (transaction == null) {
            entry.link.fail(Transactions.unknown());
            return;
        }
        entry.enlisted = true;
        entry.link.attachError(entry.lease, verdict);
        transaction.settle(entry.link.number(), entry.lease, verdict, committed -> {
            if (!committed && !entry.settledByClient) {
                entry.enlisted = false;
                return;
            }
            entries.remove(entry.id);
            if (entry.link.isAttached() && !committed) {
                entry.link.settle(entry.lease, Verdict.RETURN);
            } else if (entry.link.isAttached() && !entry.settledByClient) {
                session.settle(Role.SENDER, entry.id, confirmation((DeliveryState) state.getOutcome()));
            }
        });
    }
}
