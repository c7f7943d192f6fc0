package io.millrace.sim;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.Enlist;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A producer that outlives its connections. When it loses patience it sends all that is unanswered again, through whichever
 * node, so the first copies may still be on their way.
 */
final class StreamWriter {
    private static final int MAX_UNANSWERED = 5;

    private record Attempt(Request<?> request, Consumer<Reply> onSuccess) {}

    private final Dice dice;
    private final History history;
    private final RecordBatches batches;
    private final String transaction;
    private final boolean hasEpochPerTransaction;
    private final List<Attempt> unanswered = new ArrayList<>();
    private final Map<PartitionRef, Integer> nextNumbers = new HashMap<>();
    private final Set<PartitionRef> enlisted = new HashSet<>();
    private ProducerId producer = ProducerId.NONE;
    private boolean mustStartAgain = true;
    private Line line;

    /** @param transaction its transactional id, which another may have too; or empty */
    StreamWriter(Dice dice, History history, RecordBatches batches, String transaction) {
        this.dice = dice;
        this.history = history;
        this.batches = batches;
        this.transaction = transaction;
        this.hasEpochPerTransaction = dice.flip();
    }

    /** @param progress where to write, or what to commit within its transaction */
    void act(Line current, CommitOffsets.Item progress) {
        if (!unanswered.isEmpty() && !current.equals(line)) {
            line = current;
            unanswered.forEach(this::send);
            return;
        }
        line = current;
        if (unanswered.size() >= MAX_UNANSWERED
                || !unanswered.stream().allMatch(attempt -> attempt.request() instanceof Append)) {
            return;
        }
        if (mustStartAgain) {
            start();
        } else if (unanswered.isEmpty() && !transaction.isEmpty() && dice.oneIn(enlisted.isEmpty() ? 20 : 3)) {
            end(!dice.oneIn(3));
        } else if (!transaction.isEmpty() && dice.oneIn(5)) {
            commit(progress);
        } else {
            write(progress.partition());
        }
    }

    private void start() {
        ProducerId claimed = dice.flip() ? producer : ProducerId.NONE;
        attempt(new InitProducer(transaction, dice.pick(300, 3_000, 15_000), claimed), reply -> {
            mustStartAgain = false;
            become((ProducerId) reply);
        });
    }

    private void write(PartitionRef partition) {
        // Now and then it forgets to ask, and must be refused.
        if (!transaction.isEmpty() && enlisted.add(partition) && !hasEpochPerTransaction && !dice.oneIn(30)) {
            attempt(new Enlist(transaction, producer, List.of(partition)), reply -> {});
        }
        int first = nextNumbers.getOrDefault(partition, 0);
        Append.Sequence sequence =
                new Append.Sequence(producer.id(), producer.epoch(), first, transaction, hasEpochPerTransaction);
        Append plain = batches.create(partition, sequence, history.timeMillis());
        Append append =
                dice.oneIn(25) ? batches.conditional(plain, history.streams().end(partition)) : plain;
        nextNumbers.put(partition, first + append.count());
        attempt(append, reply -> history.streams().noteConfirmed(append));
    }

    private void commit(CommitOffsets.Item progress) {
        if (enlisted.isEmpty() && !hasEpochPerTransaction) {
            attempt(new Enlist(transaction, producer, List.of()), reply -> {});
        }
        CommitOffsets.Transaction within = new CommitOffsets.Transaction(transaction, producer, hasEpochPerTransaction);
        attempt(
                new CommitOffsets(dice.among(ModelGroups.NAMES), MemberRef.NOBODY, -1, -1, List.of(progress), within),
                reply -> {});
    }

    private void end(boolean commit) {
        attempt(
                new EndTransaction(transaction, producer, commit, hasEpochPerTransaction),
                reply -> become((ProducerId) reply));
    }

    private void become(ProducerId next) {
        if (!next.equals(producer)) {
            nextNumbers.clear();
        }
        producer = next;
        enlisted.clear();
    }

    private void attempt(Request<?> request, Consumer<Reply> onSuccess) {
        Attempt attempt = new Attempt(request, onSuccess);
        unanswered.add(attempt);
        send(attempt);
    }

    private void send(Attempt attempt) {
        line.call(attempt.request(), reply -> {
            if (!unanswered.remove(attempt)) {
                return;
            }
            if (reply instanceof Refusal refusal && refusal.reason() != Refusal.Reason.NOT_COORDINATOR) {
                unanswered.clear();
                mustStartAgain = true;
            } else {
                attempt.onSuccess().accept(reply);
            }
        });
    }
}
