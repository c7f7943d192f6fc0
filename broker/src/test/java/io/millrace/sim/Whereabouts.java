package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.queue.RedriveStatus;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.QueueSummary;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.sim.Sightings.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Each message of {@link Detours} is in exactly one queue, and in one that its story allows. Moves have no effects, so the
 * counts are judged after each batch, and a message's story whenever it is delivered.
 */
final class Whereabouts implements Check {
    /** What is known of a message since it was last seen. */
    private static final class Trail {
        Message message;

        /** It is in one of these, unless it has been redriven. */
        Set<String> places;

        /** Where it was rejected, or null. */
        String home;

        /** Why it was caught, or null. */
        String cause;

        long rounds;

        /** The redrives that may have moved it. */
        final List<StartRedrive> chances = new ArrayList<>();

        boolean mustHaveMoved;
    }

    private record Session(long client, int number) {}

    private record Held(Trail trail, String queue) {}

    /** @param owed the messages that its first pass must move */
    private record Redrive(long id, StartRedrive plan, List<Trail> owed) {}

    private record Preference(String key, String winner, String loser) {}

    private final Sightings sightings;
    private final Set<Long> clients = new HashSet<>();
    private final Map<Long, Trail> trails = new HashMap<>();
    private final Map<Session, List<Held>> leases = new HashMap<>();
    private final Map<String, Redrive> redrives = new HashMap<>();
    private final Set<String> bound = new TreeSet<>();
    private final Set<Preference> preferences = new HashSet<>();

    Whereabouts(Sightings sightings) {
        this.sightings = sightings;
    }

    @Override
    public void observe(Step step) {
        if (step.command() instanceof Connect connect && connect.virtualHost().equals(Detours.HOST)) {
            clients.add(step.client());
            // A node that has started again uses the same numbers.
            leases.keySet().removeIf(session -> session.client() == step.client());
        } else if (step.command() instanceof Connect) {
            clients.remove(step.client());
        } else if (clients.contains(step.client())) {
            apply(step);
        }
        for (Heard heard : step.effects()) {
            if (heard.effect() instanceof Effect.Delivery delivery && clients.contains(heard.client())) {
                // A consumer's tag is its queue's name.
                Get asked =
                        delivery.consumerTag() == null ? (Get) step.command() : new Get(delivery.consumerTag(), true);
                Trail trail = arrive(asked.queue(), delivery.message());
                if (asked.settleOnSend()) {
                    trails.remove(Messages.id(trail.message));
                } else {
                    leases.computeIfAbsent(new Session(heard.client(), delivery.session()), absent -> new ArrayList<>())
                            .add(new Held(trail, asked.queue()));
                }
            } else if (heard.effect() instanceof Effect.Refused refused) {
                leases.remove(new Session(heard.client(), refused.session()));
            }
        }
    }

    @Override
    public void inspect(Function<String, HostView> hosts) {
        HostView host = hosts.apply(Detours.HOST);
        if (host == null) {
            return;
        }
        List<QueueSummary> queues = Detours.QUEUES.stream()
                .map(host::summarise)
                .filter(Objects::nonNull)
                .toList();
        long held = queues.stream()
                .mapToLong(queue -> queue.waiting() + queue.out())
                .sum();
        check(held == trails.size(), "a move has lost or doubled a message", held, trails.size());
        queues.stream().flatMap(queue -> queue.redrives().stream()).forEach(status -> judge(status, host.timeMillis()));
    }

    @Override
    public void finish() {
        check(trails.isEmpty(), "messages were lost", trails.keySet());
    }

    private void apply(Step step) {
        Command command = step.command();
        Effect.Answer answer = step.answer(Effect.Answer.class);
        if (command instanceof Publish publish && !step.effects().isEmpty()) {
            publish(publish.message(), step.answer(Effect.Rejected.class) != null);
        } else if (command instanceof SetBinding binding && step.answer(Effect.Done.class) != null) {
            bound.remove(binding.destination());
            if (binding.present()) {
                bound.add(binding.destination());
            }
        } else if (command instanceof Settle settle) {
            Objects.requireNonNullElse(leases.remove(new Session(step.client(), step.session())), List.<Held>of())
                    .forEach(held -> settle(held, settle.outcome()));
        } else if (answer != null && answer.reply() instanceof RedriveStatus status) {
            redrives.remove(status.plan().queue());
            if (!status.state().hasEnded()) {
                start(status.id(), status.plan());
            }
        }
    }

    private void publish(Message message, boolean isRefused) {
        Address address = message.envelope().address();
        boolean isHashed = address.exchange().equals(Detours.HASHING);
        Trail trail = new Trail();
        trail.message = message;
        trail.places = isHashed ? Set.copyOf(bound) : Set.of(address.key());
        if (isRefused || trail.places.isEmpty() || trail.places.contains(Detours.NOWHERE)) {
            trail.cause = isRefused ? "full" : "no_route";
            strand(trail, Detours.LOST);
        }
        trails.put(Messages.id(message), trail);
    }

    private void settle(Held held, Outcome outcome) {
        if (outcome == Outcome.ACCEPT) {
            trails.remove(Messages.id(held.trail().message));
        } else if (outcome == Outcome.REJECT) {
            held.trail().home = held.queue();
            strand(held.trail(), Detours.DEAD);
        }
    }

    /** A single pass ends where its queue ended when it began. */
    private void strand(Trail trail, String queue) {
        trail.places = Set.of(queue);
        Redrive redrive = redrives.get(queue);
        if (redrive != null && redrive.plan().everyMillis() > 0 && selects(redrive.plan(), trail)) {
            trail.chances.add(redrive.plan());
        }
    }

    private void start(long id, StartRedrive plan) {
        List<Trail> selected = trails.values().stream()
                .filter(trail -> trail.places.contains(plan.queue()) && selects(plan, trail))
                .toList();
        selected.forEach(trail -> trail.chances.add(plan));
        // A caught message may have no route yet.
        List<Trail> owed = new ArrayList<>(selected);
        owed.removeIf(trail -> trail.home == null && plan.destination() == null);
        redrives.put(plan.queue(), new Redrive(id, plan, owed));
    }

    private void judge(RedriveStatus status, long nowMillis) {
        long rate = status.plan().perSecond();
        check(
                rate == 0 || status.moved() <= 1 + rate * (nowMillis - status.startedMillis()) / 1_000,
                "a redrive is too fast",
                status);
        check(status.state() != RedriveStatus.State.FAILED || trails.isEmpty(), "a redrive failed", status);
        Redrive redrive = redrives.get(status.plan().queue());
        if (redrive != null
                && redrive.id() == status.id()
                && (status.state().hasEnded() || status.state() == RedriveStatus.State.SCHEDULED)) {
            redrive.owed().forEach(trail -> trail.mustHaveMoved = true);
            redrive.owed().clear();
        }
    }

    private Trail arrive(String queue, Message message) {
        long id = Messages.id(message);
        Trail trail = trails.get(id);
        check(trail != null, "a message was doubled", id, queue);
        Envelope envelope = message.envelope();
        long rounds = envelope.notes().get("x-redrive-count") instanceof Value.Scalar count ? count.bits() : 0;
        if (rounds == trail.rounds) {
            check(trail.places.contains(queue), "a message is in the wrong queue", id, queue, trail.places);
            check(!trail.mustHaveMoved, "a redrive left a message behind", id, queue);
            judgeHash(envelope.address().key(), queue, trail.places);
        } else {
            check(rounds == trail.rounds + 1, "a message miscounts its redrives", id, rounds);
            check(
                    trail.chances.stream()
                            .anyMatch(plan -> destinations(plan, trail).contains(queue)),
                    "a message was redriven without cause, or astray",
                    id,
                    queue,
                    trail.chances);
            sightings.note(Event.REDRIVE);
        }
        String cause = Objects.toString(envelope.notes().get("x-catch-all-cause"), null);
        check(
                Objects.equals(cause, queue.equals(Detours.LOST) ? trail.cause : null),
                "a message names the wrong cause",
                id,
                cause);
        check(
                envelope.deaths().size() == (queue.equals(Detours.DEAD) ? 1 : 0),
                "a message has the wrong history",
                id,
                envelope.deaths());
        sightings.noteIf(cause != null, Event.CAUGHT);

        Trail fresh = new Trail();
        fresh.message = trail.message;
        fresh.places = Set.of(queue);
        fresh.rounds = rounds;
        trails.put(id, fresh);
        return fresh;
    }

    /** A key moves only to a queue that was just bound, or from one that was unbound. So it never reverses a choice. */
    private void judgeHash(String key, String winner, Set<String> contenders) {
        for (String loser : contenders) {
            if (!loser.equals(winner)) {
                preferences.add(new Preference(key, winner, loser));
                check(
                        !preferences.contains(new Preference(key, loser, winner)),
                        "a key moved without need",
                        key,
                        winner,
                        loser);
                sightings.note(Event.HASHED);
            }
        }
    }

    private static boolean selects(StartRedrive plan, Trail trail) {
        String colour = trail.message.envelope().headers().get(Detours.COLOUR).toString();
        return plan.filter().getOrDefault(Detours.COLOUR, colour).equals(colour)
                && (plan.maxRounds() == 0 || trail.rounds < plan.maxRounds());
    }

    private static List<String> destinations(StartRedrive plan, Trail trail) {
        Address address = trail.message.envelope().address();
        String named = plan.destination() != null ? plan.destination() : trail.home;
        return named != null
                ? List.of(named)
                : address.exchange().equals(Detours.HASHING) ? Detours.WORK : List.of(address.key());
    }
}
