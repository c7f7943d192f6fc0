package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.message.Death;
import io.millrace.message.Message;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The dead letters that each sink is owed. Their order is left open, as queues give them up side by side. */
final class ModelDeadLetters {
    static final List<String> SINKS = List.of("sink-a", "sink-b");

    private record Letter(long id, String queue) {}

    private static final class Debt {
        final Set<String> unpaid = new HashSet<>(SINKS);
        Death.Reason reason;

        /** The queue that has had to keep it, if any. */
        ModelQueue keeper;

        /** The queue in which it may still lie expired, because no timer has run since. */
        ModelQueue awaitsTimerIn;

        boolean mayBeDropped;
    }

    private final ModelRouter router;
    private final Map<Letter, Debt> debts = new LinkedHashMap<>();

    private boolean timersWait;

    ModelDeadLetters(ModelRouter router) {
        this.router = router;
    }

    /** No timer runs in a batch that ends a node's clients. */
    void holdTimers() {
        timersWait = true;
    }

    void onTimers() {
        if (timersWait) {
            debts.values().forEach(debt -> debt.awaitsTimerIn = null);
        }
        timersWait = false;
    }

    void send(ModelQueue from, Message message, Death.Reason reason, boolean mayKeep) {
        String exchange = from.text("x-dead-letter-exchange");
        if (exchange == null) {
            return;
        }
        boolean routed = !router.route(exchange, message.envelope()).isEmpty();
        if (routed || (mayKeep && "at-least-once".equals(from.text("x-dead-letter-strategy")))) {
            Debt debt = new Debt();
            debt.reason = reason;
            debt.keeper = routed ? null : from;
            debt.awaitsTimerIn = timersWait && reason == Death.Reason.EXPIRED ? from : null;
            debts.put(new Letter(Messages.id(message), from.name()), debt);
        }
    }

    /** It may reach both sinks, or neither. */
    void allow(ModelQueue from, Message message, Death.Reason reason) {
        Debt debt = new Debt();
        debt.reason = reason;
        debt.mayBeDropped = true;
        debts.put(new Letter(Messages.id(message), from.name()), debt);
    }

    /** What it kept has either been sent on by now, or never will be. */
    void onPurge(ModelQueue queue) {
        debts.values().forEach(debt -> debt.mayBeDropped |= debt.keeper == queue || debt.awaitsTimerIn == queue);
    }

    void arrive(String sink, Message message) {
        List<Death> deaths = message.envelope().deaths();
        check(deaths.size() == 1 && deaths.get(0).count() == 1, "a dead letter has the wrong history", deaths);
        Letter letter = new Letter(Messages.id(message), deaths.get(0).queue());
        Debt debt = debts.get(letter);
        check(debt != null, "a message was dead-lettered without cause", letter, deaths);
        check(debt.unpaid.remove(sink), "a dead letter was doubled", letter, sink);
        check(debt.reason == deaths.get(0).reason(), "a dead letter has the wrong reason", debt.reason, deaths);
        debt.mayBeDropped = false;
        debt.keeper = null;
        debt.awaitsTimerIn = null;
    }

    void requireAllArrived() {
        debts.forEach((letter, debt) ->
                check(debt.unpaid.isEmpty() || debt.mayBeDropped, "a dead letter was lost", letter, debt.unpaid));
    }
}
