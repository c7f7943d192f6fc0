package io.millrace.sim;

import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.policy.ChangeParameter;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.policy.ImportDefinitions;
import io.millrace.engine.command.policy.ImportDefinitions.Item;
import io.millrace.engine.command.policy.ImportDefinitions.QueuePlan;
import io.millrace.engine.command.policy.Policy;
import io.millrace.message.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Policies and imports that are mostly sound, since wholly random ones would all be refused. */
final class NonsensePolicies {
    private static final List<Fields> SETTINGS = List.of(
            Messages.fields("max-length", 1),
            Messages.fields("max-length", -1),
            Messages.fields("max-length-bytes", 0),
            Messages.fields("message-ttl", 50),
            Messages.fields("expires", 200),
            Messages.fields("delivery-limit", 0),
            Messages.fields("delivery-limit", -1),
            Messages.fields("overflow", "reject-publish-dlx"),
            Messages.fields("dead-letter-exchange", ""),
            Messages.fields("dead-letter-routing-key", "q0"),
            Messages.fields("dead-letter-strategy", "at-least-once"),
            Messages.fields("retry-delay", 20),
            Messages.fields("retry-multiplier", 3),
            Messages.fields("default-delay", 30),
            Messages.fields("dedup-window", 100),
            Messages.fields("priority-share", 1),
            Messages.fields("alternate-exchange", "direct"),
            Messages.fields("max-age", "1s"));

    private final Dice dice;
    private final Supplier<Fields> arguments;

    NonsensePolicies(Dice dice, Supplier<Fields> arguments) {
        this.dice = dice;
        this.arguments = arguments;
    }

    ChangePolicy change() {
        Policy policy = new Policy(
                dice.pick("", "", "^q", "^(?!q0)", "("),
                dice.flip() ? Policy.Scope.ALL : dice.pick(Policy.Scope.values()),
                dice.below(2),
                dice.oneIn(8) ? arguments.get() : dice.among(SETTINGS).withAll(dice.among(SETTINGS)));
        return new ChangePolicy(dice.oneIn(4), dice.pick("a", "b"), dice.oneIn(4) ? null : policy);
    }

    /** One that makes a virtual host always fails at its end, since nobody would clear that host out. */
    ImportDefinitions definitions() {
        boolean makesHost = dice.oneIn(4);
        String host = makesHost ? "imported" : Nonsense.HOST;
        List<Item<SetBinding>> bindings = new ArrayList<>(some(
                host,
                () -> new SetBinding(
                        true, dice.pick("amq.topic", name()), name(), dice.oneIn(4), name(), maybeArguments())));
        if (makesHost) {
            bindings.add(new Item<>("", host, new SetBinding(true, "missing", "missing", false, "", Fields.EMPTY)));
        }
        return new ImportDefinitions(
                new ChangeAccess(
                        makesHost ? List.of(new AccessChange.PutHost(host, "", List.of(), "quorum")) : List.of()),
                some(host, () -> new ChangeParameter("shovel", name(), dice.pick("1", "{}"))),
                some(host, this::change),
                some(
                        host,
                        () -> new DeclareExchange(
                                name(), dice.pick("direct", "topic"), true, dice.flip(), false, maybeArguments())),
                some(host, this::queue),
                bindings);
    }

    private QueuePlan queue() {
        Fields declared = dice.oneIn(3) ? Messages.fields("x-queue-type", "stream") : maybeArguments();
        return new QueuePlan(
                new DeclareQueue(name(), DeclareQueue.Access.SHARED, true, false, declared),
                dice.flip()
                        ? null
                        : new TreeMap<>(
                                Map.of(dice.pick("cleanup.policy", "retention.ms"), dice.pick("compact", "200"))));
    }

    private Fields maybeArguments() {
        return dice.oneIn(4) ? arguments.get() : Fields.EMPTY;
    }

    private String name() {
        return dice.among(NonsenseRequests.NAMES);
    }

    private <T> List<Item<T>> some(String host, Supplier<T> contents) {
        return Stream.generate(() -> new Item<>("", host, contents.get()))
                .limit(dice.below(3))
                .toList();
    }
}
