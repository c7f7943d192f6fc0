package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Only a transactional id's latest holder gets anything done, and it is told the truth about its transaction. */
final class ModelTransactions {
    private static final class Holder {
        ProducerId producer;
        int timeoutMillis;
        long usedMillis;
        ModelTransaction open;

        /** The request that ended its last transaction, which may come again; or null. */
        EndTransaction ending;

        /** The identity that it gave up at its own wish or by a time-out, while it has not used the new one; or null. */
        ProducerId before;
    }

    private final Map<String, Holder> holders = new TreeMap<>();
    private final Set<ProducerId> issued = new HashSet<>();

    void onTimers(StreamModel.Moment now) {
        holders.forEach((name, holder) -> {
            if (holder.open != null && holder.open.isOverdue(now.millis())) {
                finish(holder, false, now);
                holder.ending = new EndTransaction(name, holder.producer, false, true);
                issue(holder, new ProducerId(holder.producer.id(), holder.producer.epoch() + 1), holder.producer);
            }
        });
        holders.values()
                .removeIf(holder -> holder.open == null
                        && now.millis() - holder.usedMillis >= now.rules().transactorExpiryMillis());
    }

    void init(InitProducer request, Reply reply, StreamModel.Moment now) {
        Holder holder = holders.get(request.transaction());
        if (holder != null && request.current().equals(holder.before)) {
            check(reply.equals(holder.producer), "a repeated request for an identity got another", request, reply);
            return;
        }
        boolean isEntitled =
                holder == null || List.of(ProducerId.NONE, holder.producer).contains(request.current());
        check(isEntitled == (reply instanceof ProducerId), "the wrong producer was fenced", request, reply);
        if (isEntitled) {
            Holder next = holder == null ? new Holder() : holder;
            finish(next, false, now);
            issue(
                    next,
                    (ProducerId) reply,
                    holder == null || request.current().equals(ProducerId.NONE) ? null : request.current());
            next.timeoutMillis = request.timeoutMillis();
            if (!request.transaction().isEmpty()) {
                holders.put(request.transaction(), next);
            }
        }
    }

    /** Returns the transaction that a request has joined, or null if it was refused. */
    ModelTransaction join(String name, ProducerId producer, Reply reply, StreamModel.Moment now) {
        boolean isFenced = Step.isRefusal(reply, Refusal.Reason.FENCED, Refusal.Reason.UNKNOWN_PRODUCER);
        check(holds(name, producer) != isFenced, "the wrong producer was fenced", name, producer, reply);
        if (reply instanceof Refusal) {
            return null;
        }
        Holder holder = holders.get(name);
        if (holder.open == null) {
            holder.open = new ModelTransaction(now.millis() + holder.timeoutMillis);
            holder.ending = null;
            holder.before = null;
        }
        return holder.open;
    }

    /** Returns the transaction that a batch has joined, or null if it was refused. */
    ModelTransaction write(Append.Sequence sequence, ModelPartition partition, Reply reply, StreamModel.Moment now) {
        ModelTransaction joined =
                join(sequence.transaction(), new ProducerId(sequence.producerId(), sequence.epoch()), reply, now);
        if (joined != null) {
            check(sequence.enlists() || joined.has(partition), "a write slipped into a transaction", sequence);
            joined.enlist(partition);
        }
        return joined;
    }

    void end(EndTransaction request, Reply reply, StreamModel.Moment now) {
        Holder holder = holders.get(request.transaction());
        if (holder != null && (request.equals(holder.ending) || abortsAgain(holder, request))) {
            check(
                    reply.equals(holder.producer),
                    "the repeat of a transaction's end got another answer",
                    request,
                    reply);
            return;
        }
        // With an epoch for each transaction, even one that never began can be aborted.
        boolean isPossible = holds(request.transaction(), request.producer())
                && (holder.open != null || (request.newEpoch() && !request.commit()));
        check(isPossible == (reply instanceof ProducerId), "a transaction's end got the wrong answer", request, reply);
        if (isPossible) {
            finish(holder, request.commit(), now);
            holder.ending = request;
            if (request.newEpoch()) {
                issue(holder, (ProducerId) reply, request.producer());
            }
        }
    }

    /** In the older form, the new identity that a time-out has given may also confirm the abort. */
    private static boolean abortsAgain(Holder holder, EndTransaction request) {
        return holder.ending != null
                && !holder.ending.commit()
                && request.equals(new EndTransaction(request.transaction(), holder.producer, false, false));
    }

    private boolean holds(String name, ProducerId producer) {
        return holders.containsKey(name) && holders.get(name).producer.equals(producer);
    }

    private void issue(Holder holder, ProducerId producer, ProducerId before) {
        check(issued.add(producer), "two producers got one identity", producer);
        holder.producer = producer;
        holder.before = before;
    }

    private static void finish(Holder holder, boolean commit, StreamModel.Moment now) {
        if (holder.open != null) {
            holder.open.end(commit, now);
        }
        holder.open = null;
        holder.ending = null;
        holder.usedMillis = now.millis();
    }
}
