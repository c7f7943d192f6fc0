package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.Call;
import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.Disconnect;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.GrantWindow;
import io.millrace.engine.command.InspectExchange;
import io.millrace.engine.command.InspectQueue;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.SetPrefetch;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.queue.PauseQueue;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Knows at every step what each queue of one virtual host must hold. It stays simple because there dead letters go
 * only to two sinks, and no batch has more work than it can finish.
 */
final class Model implements Check {
    static final String HOST = "/";

    private final ModelRouter router = new ModelRouter();
    private final ModelDeadLetters deadLetters = new ModelDeadLetters(router);
    private final Map<String, ModelQueue> queues = new TreeMap<>();
    private final Map<Long, ModelSession.Connection> connections = new LinkedHashMap<>();
    private final Sightings sightings;
    private long leaseTimeoutMillis;
    private long now;

    /** No timer runs in a batch that ends a node's clients. */
    private boolean runsTimers;

    Model(Sightings sightings) {
        this.sightings = sightings;
    }

    @Override
    public void observe(Step step) {
        check(step.timeMillis() >= now, "time went back", step.timeMillis(), now);
        now = step.timeMillis();
        runsTimers = step.command() == null || (runsTimers && !step.endsClients());
        if (step.command() == null) {
            queues.values().forEach(queue -> queue.stir(now));
            queues.values().forEach(queue -> queue.deleteIfIdle(now));
        } else {
            apply(step);
        }
        List<Runnable> arrivals = new ArrayList<>();
        step.effects().forEach(heard -> follow(heard, step, arrivals));
        for (ModelQueue queue : List.copyOf(queues.values())) {
            boolean isStirred = queue.takeStirred();
            if (isStirred && !runsTimers && !queue.isDeleted()) {
                queue.deleteIfIdle(now);
            }
            if (queue.isDeleted()) {
                queues.remove(queue.name());
                router.forgetQueue(queue.name());
            } else if ((isStirred || runsTimers) && !queue.isEmpty()) {
                queue.shed(now);
                check(!queue.leavesAConsumerWaiting(), "a consumer was left waiting", queue.name());
            }
        }
        // Only now does the model know of the deaths that this step caused.
        arrivals.forEach(Runnable::run);
        if (step.command() == null) {
            connections.values().stream()
                    .flatMap(connection -> connection.sessions.values().stream())
                    .forEach(session -> check(!session.isOverdue(now), "a lease outlived its deadline"));
        }
    }

    @Override
    public void finish() {
        queues.values().forEach(queue -> check(queue.isEmpty(), "messages were lost", queue.name()));
        deadLetters.requireAllArrived();
    }

    private void follow(Heard heard, Step step, List<Runnable> arrivals) {
        ModelSession session = session(heard.client(), heard.effect().session());
        if (heard.effect() instanceof Effect.Delivery delivery && connections.containsKey(heard.client())) {
            check(session != null, "a delivery went to a closed session", heard);
            ModelQueue queue;
            if (delivery.consumerTag() == null) {
                Get get = (Get) step.command();
                queue = queues.get(get.queue());
                session.receive(delivery, queue, null, get.settleOnSend(), now);
            } else {
                queue = session.push(delivery, now);
            }
            if (queue.isSink()) {
                arrivals.add(() -> deadLetters.arrive(queue.name(), delivery.message()));
            }
        } else if (heard.effect() instanceof Effect.Refused refused && refused.cause() == null && session != null) {
            check(session.isOverdue(now), "a session timed out early", heard);
            // An earlier time-out in this step has had its consequences.
            queues.values().stream().filter(ModelQueue::isOverflowing).forEach(queue -> queue.shed(now));
            session.close(false, now);
        }
    }

    private void apply(Step step) {
        Command command = step.command();
        ModelSession.Connection connection = connections.get(step.client());
        ModelSession session = session(step.client(), step.session());
        if (step.endsClients()) {

            connections.keySet().stream()
                    .filter(client -> connections.get(client).node == step.node())
                    .toList()
                    .forEach(client -> disconnect(client, true));
        } else if (command instanceof Configure settings) {
            leaseTimeoutMillis = settings.leaseTimeoutMillis();
        } else if (command instanceof Connect connect && connect.virtualHost().equals(HOST)) {
            connections.put(step.client(), new ModelSession.Connection(step.node()));
        } else if (connection != null) {
            if (command instanceof Disconnect) {
                disconnect(step.client(), false);
            } else if (command instanceof GrantWindow grant) {
                connection.windowBytes += grant.bytes();
            } else if (command instanceof OpenSession) {
                connection.sessions.put(step.session(), new ModelSession(connection, leaseTimeoutMillis));
            } else if (command instanceof Call call && call.request() instanceof PauseQueue pause) {
                Optional.ofNullable(queues.get(pause.queue())).ifPresent(queue -> queue.setPaused(pause.paused()));
            } else if (session != null) {
                Effect.Refused refused = step.answer(Effect.Refused.class);
                judgeRefusal(command, session, refused);
                if (refused != null || command instanceof CloseSession) {
                    session.close(false, now);
                } else {
                    session.note(command);
                    carryOut(step, session);
                }
            }
        }
    }

    /** For the refusals that depend on what the model knows. Any other is taken on trust. */
    private void judgeRefusal(Command command, ModelSession session, Effect.Refused refused) {
        boolean notFound = refused != null && refused.refusal().reason() == Refusal.Reason.NOT_FOUND;
        boolean right = switch (command.kind()) {
            case PUBLISH -> (refused == null) == hasExchange((Publish) command);
            case COMMIT -> (refused == null) == canCommit(((Commit) command).publishes());
            case SETTLE -> (refused == null) == session.knows((Settle) command);
            case GET -> notFound != queues.containsKey(((Get) command).queue());
            case CONSUME -> notFound != queues.containsKey(((Consume) command).queue());
            case PURGE_QUEUE -> notFound != queues.containsKey(((PurgeQueue) command).name());
            case INSPECT_QUEUE -> notFound != queues.containsKey(((InspectQueue) command).name());
            case INSPECT_EXCHANGE -> notFound != router.has(((InspectExchange) command).name());
            default -> true;
        };
        check(right, "a command was wrongly refused or allowed", command, refused);
    }

    private void carryOut(Step step, ModelSession session) {
        Command command = step.command();
        switch (command.kind()) {
            case PUBLISH -> publish((Publish) command, step);
            case COMMIT -> {
                ((Commit) command).publishes().forEach(this::offer);
                session.commit(now);
            }
            case ROLLBACK -> session.rollBack();
            case SETTLE -> session.settle((Settle) command, now);
            case SET_PREFETCH -> session.setPrefetch((SetPrefetch) command);
            case CONSUME -> session.consume((Consume) command, queues.get(((Consume) command).queue()));
            case CANCEL -> session.cancel(((Cancel) command).tag(), false, now);
            case GET -> {
                ModelQueue queue = queues.get(((Get) command).queue());
                queue.use(now);
                check(
                        !queue.hasSomethingToDeliver() || step.answer(Effect.Empty.class) == null,
                        "messages were lost",
                        command);
            }
            case DECLARE_QUEUE -> {
                DeclareQueue declaration = (DeclareQueue) command;
                queues.computeIfAbsent(
                        declaration.name(), name -> new ModelQueue(declaration, step.client(), deadLetters, sightings));
                inspect(queues.get(declaration.name()), step);
            }
            case INSPECT_QUEUE -> inspect(queues.get(((InspectQueue) command).name()), step);
            case PURGE_QUEUE -> counted(((PurgeQueue) command).name(), step).ifPresent(ModelQueue::purge);
            case DELETE_QUEUE -> counted(((DeleteQueue) command).name(), step).ifPresent(ModelQueue::delete);
            case DECLARE_EXCHANGE -> router.declare((DeclareExchange) command);
            case DELETE_EXCHANGE -> router.deleteExchange(((DeleteExchange) command).name());
            case SET_BINDING -> router.set((SetBinding) command);
            default ->
                check(command instanceof Barrier || command instanceof InspectExchange, "the model lacks", command);
        }
    }

    private void publish(Publish publish, Step step) {
        boolean returned = publish.returnIfUnroutable() && targets(publish).isEmpty();
        boolean accepted = offer(publish);
        check(returned == (step.answer(Effect.Returned.class) != null), "a return is wrong", step);
        check((publish.confirm() && accepted) == (step.answer(Effect.Accepted.class) != null), "wrong confirm", step);
        check((publish.confirm() && !accepted) == (step.answer(Effect.Rejected.class) != null), "wrong nack", step);
    }

    private boolean offer(Publish publish) {
        boolean accepted = true;
        for (ModelQueue queue : targets(publish)) {
            accepted &= queue.offer(
                    publish.message(), router.delayOnTheWay(publish.message().envelope(), queue.name()), now);
        }
        return accepted;
    }

    private boolean canCommit(List<Publish> publishes) {
        Map<ModelQueue, LongSummaryStatistics> loads = new HashMap<>();
        for (Publish publish : publishes) {
            for (ModelQueue queue : targets(publish)) {
                LongSummaryStatistics load = loads.computeIfAbsent(queue, absent -> new LongSummaryStatistics());
                load.accept(publish.message().body().size());
                if (!queue.hasRoomFor(load.getCount(), load.getSum()) && !queue.isRepeat(publish.message(), now)) {
                    return false;
                }
            }
        }
        return publishes.stream().allMatch(this::hasExchange);
    }

    private boolean hasExchange(Publish publish) {
        return router.has(publish.message().envelope().address().exchange());
    }

    private List<ModelQueue> targets(Publish publish) {
        Envelope envelope = publish.message().envelope();
        return router.route(envelope.address().exchange(), envelope).stream()
                .map(queues::get)
                .filter(Objects::nonNull)
                .toList();
    }

    private void inspect(ModelQueue queue, Step step) {
        queue.use(now);
        Effect.QueueStatus status = step.answer(Effect.QueueStatus.class);
        if (!queue.isSink()) {
            queue.requireLength(status.messages());
        }
        check(status.consumers() == queue.consumers().size(), "wrong count of consumers", status);
    }

    private Optional<ModelQueue> counted(String name, Step step) {
        Optional<ModelQueue> queue = Optional.ofNullable(queues.get(name));
        long count = step.answer(Effect.Count.class).messages();
        queue.ifPresentOrElse(
                found -> found.requireLength(count), () -> check(count == 0, "wrong count of messages", step));
        return queue;
    }

    private void disconnect(long client, boolean lostByBroker) {
        List.copyOf(connections.remove(client).sessions.values()).forEach(session -> session.close(lostByBroker, now));
        queues.values().stream().filter(queue -> queue.owner() == client).forEach(ModelQueue::delete);
    }

    private ModelSession session(long client, int number) {
        ModelSession.Connection connection = connections.get(client);
        return connection == null ? null : connection.sessions.get(number);
    }
}
