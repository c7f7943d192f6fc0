package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.command.queue.LoanId;
import io.millrace.engine.command.queue.SettleLoans;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Pairs the calls of {@link LoanTraffic} with their answers, for each {@link ModelLoanQueue}, and watches those that wait. */
final class ModelLoans implements Check {
    private static final int LATEST = 8;

    private record Asked(Step step, Request<?> request, List<Message> enclosed) {}

    private final Set<Long> clients = new HashSet<>();
    private final Map<Long, Asked> unanswered = new HashMap<>();
    private final Map<String, ModelLoanQueue> queues = new HashMap<>();

    /** No timer runs in a batch that ends a node's clients. */
    private boolean runsTimers;

    ModelLoans(Sightings sightings) {
        LoanTraffic.QUEUES.forEach(
                name -> queues.put(name, new ModelLoanQueue(name.equals(LoanTraffic.ORDERED), sightings)));
    }

    List<LoanId> latest(String queue) {
        List<LoanId> all = queues.get(queue).granted();
        return all.subList(Math.max(0, all.size() - LATEST), all.size());
    }

    @Override
    public void observe(Step step) {
        Command command = step.command();
        runsTimers = command == null || (runsTimers && !step.endsClients());
        queues.values().forEach(queue -> queue.advanceTo(step.timeMillis()));
        if (command instanceof Connect connect && connect.virtualHost().equals(LoanTraffic.HOST)) {
            clients.add(step.client());
        } else if (command instanceof Connect) {
            clients.remove(step.client());
        } else if (command instanceof Call call && clients.contains(step.client())) {
            unanswered.put(call.ticket(), new Asked(step, call.request(), new ArrayList<>()));
        }
        step.effects().stream()
                .filter(heard -> clients.contains(heard.client()))
                .forEach(heard -> follow(heard.effect(), step));
        step.effects().stream()
                .filter(heard -> heard.effect() instanceof Effect.Disconnected)
                .forEach(heard ->
                        unanswered.values().removeIf(asked -> asked.step().client() == heard.client()));
        if (runsTimers) {
            unanswered.values().forEach(asked -> judgeWait(asked, step.timeMillis()));
        }
    }

    @Override
    public void finish() {
        queues.forEach((name, queue) -> check(queue.size() == 0, "messages were lost", name));
    }

    private void follow(Effect effect, Step step) {
        if (effect instanceof Effect.Enclosure enclosure) {
            unanswered.get(enclosure.ticket()).enclosed().add(enclosure.message());
        } else if (effect instanceof Effect.Answer answer) {
            apply(unanswered.remove(answer.ticket()), answer.reply(), step);
        } else if (effect instanceof Effect.Delivery delivery) {
            queues.get(delivery.message().envelope().address().key()).deliver(delivery);
        }
    }

    private void apply(Asked asked, Reply reply, Step step) {
        if (asked.request() instanceof Enqueue enqueue) {
            for (int index = 0; index < enqueue.items().size(); index++) {
                Enqueue.Item item = enqueue.items().get(index);
                queues.get(item.queue().name())
                        .enqueue(
                                item.message(),
                                ((Enqueue.Result) reply).placements().get(index));
            }
        } else if (asked.request() instanceof Borrow borrow) {
            ModelLoanQueue queue = queues.get(borrow.queue().name());
            List<LoanId> loans = ((Borrow.Result) reply)
                    .loans().stream().map(Borrow.Loan::id).toList();
            boolean isAtOnce = step.command() instanceof Call call
                    && call.request().equals(borrow)
                    && step.client() == asked.step().client();
            queue.lend(borrow, loans, asked.enclosed(), isAtOnce);
            check(!loans.isEmpty() || step.timeMillis() >= deadline(asked), "a borrower's wait was cut short", borrow);
            if (loans.isEmpty() && isAtOnce) {
                queue.requireNothingToLend();
            }
        } else if (asked.request() instanceof SettleLoans settle) {
            List<SettleLoans.Fate> due = settle.items().stream()
                    .map(item -> queues.get(settle.queue().name()).settle(item, settle.lenient()))
                    .toList();
            check(reply.equals(new SettleLoans.Result(due)), "a settlement got the wrong answer", settle, reply, due);
        }
    }

    private void judgeWait(Asked asked, long nowMillis) {
        check(nowMillis < deadline(asked), "a borrower waits past its deadline", asked.request());
        queues.get(((Borrow) asked.request()).queue().name()).requireNothingToLend();
    }

    private static long deadline(Asked asked) {
        return asked.step().timeMillis() + ((Borrow) asked.request()).waitMillis();
    }
}
