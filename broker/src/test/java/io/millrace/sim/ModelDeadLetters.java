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

        /** The queue in which it may still lie expired. */
        ModelQueue lingersIn;

        boolean mayBeDropped;
    }

    private final ModelRouter router;
    private final Map<Letter, Debt> debts = new LinkedHashMap<>();

    ModelDeadLetters(ModelRouter router) {
        this.router = router;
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

    /** The expired message that was just sent may really leave later, when its route has changed. */
    void mayLinger(ModelQueue from, Message message) {
        if (Declarations.DEAD.equals(from.text("x-dead-letter-exchange"))) {
            debts.get(new Letter(Messages.id(message), from.name())).lingersIn = from;
        } else if (from.text("x-dead-letter-exchange") != null) {
            allow(from, message, Death.Reason.EXPIRED);
        }
    }

    void withdraw(ModelQueue from, Message message) {
        Debt debt = debts.remove(new Letter(Messages.id(message), from.name()));
        check(
                debt == null || debt.unpaid.size() == SINKS.size(),
                "a dead letter was delivered from where it died",
                from.name());
    }

    /** What it kept has either been sent on by now, or never will be. */
    void onPurge(ModelQueue queue) {
        debts.values().forEach(debt -> debt.mayBeDropped |= debt.keeper == queue || debt.lingersIn == queue);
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
        debt.lingersIn = null;
    }

    void requireAllArrived() {
        debts.forEach((letter, debt) ->
                check(debt.unpaid.isEmpty() || debt.mayBeDropped, "a dead letter was lost", letter, debt.unpaid));
    }
}
