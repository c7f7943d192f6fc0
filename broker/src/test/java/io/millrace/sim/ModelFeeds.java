package io.millrace.sim;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.Disconnect;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.GrantWindow;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.queue.RewindQueue;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Follows the sessions of {@link FeedTraffic}, and tells each {@link ModelFeed} what happens to it. */
final class ModelFeeds implements Check {
    private record Lease(ModelFeed feed, Seen record) {}

    private record Worker(ModelFeed feed, boolean settlesOnSend) {}

    private record Session(Map<String, Worker> workers, Map<Long, Lease> leases) {
        void close() {
            leases.values().forEach(lease -> lease.feed().settle(lease.record(), Outcome.RETURN));
        }
    }

    private static final class Connection {
        final Map<Integer, Session> sessions = new HashMap<>();
        int node;
        long windowBytes;
    }

    private final StreamModel streams;
    private final Sightings sightings;
    private final Map<String, ModelFeed> queues = new HashMap<>();
    private final Map<Long, Connection> connections = new HashMap<>();

    /** @param streams it must see each step first */
    ModelFeeds(StreamModel streams, Sightings sightings) {
        this.streams = streams;
        this.sightings = sightings;
    }

    @Override
    public void observe(Step step) {
        Connection connection = connections.get(step.client());
        if (step.endsClients()) {
            List.copyOf(connections.keySet()).stream()
                    .filter(client -> connections.get(client).node == step.node())
                    .forEach(this::disconnect);
        } else if (step.command() instanceof Connect connect
                && connect.virtualHost().equals(StreamModel.HOST)) {
            connections.computeIfAbsent(step.client(), absent -> new Connection()).node = step.node();
        } else if (connection != null) {
            apply(step, connection);
        }
        step.effects().stream()
                .filter(heard -> connections.containsKey(heard.client()))
                .forEach(heard -> follow(heard, step));
        connections.values().stream()
                .filter(each -> each.windowBytes > 0)
                .flatMap(each -> each.sessions.values().stream())
                .flatMap(session -> session.workers().values().stream())
                .map(Worker::feed)
                .distinct()
                .forEach(ModelFeed::requireNothingToDeliver);
    }

    private void apply(Step step, Connection connection) {
        Command command = step.command();
        if (command instanceof Disconnect) {
            disconnect(step.client());
        } else if (command instanceof GrantWindow grant) {
            connection.windowBytes += grant.bytes();
        } else if (command instanceof OpenSession) {
            connection.sessions.put(step.session(), new Session(new HashMap<>(), new HashMap<>()));
        } else if (command instanceof Call call
                && call.request() instanceof RewindQueue rewind
                && queues.containsKey(rewind.queue())) {
            queues.get(rewind.queue()).moveTo(rewind.position());
        } else if (connection.sessions.containsKey(step.session()) && step.answer(Effect.Refused.class) == null) {
            carryOut(command, connection.sessions.get(step.session()));
        }
    }

    private void carryOut(Command command, Session session) {
        if (command instanceof DeclareQueue queue) {
            queues.computeIfAbsent(
                    queue.name(),
                    absent -> new ModelFeed(
                            streams,
                            sightings,
                            queue.arguments().get("x-source-stream").toString(),
                            queue.arguments(),
                            true));
        } else if (command instanceof Consume consume) {
            ModelFeed feed = queues.containsKey(consume.queue())
                    ? queues.get(consume.queue())
                    : new ModelFeed(streams, sightings, consume.queue(), consume.arguments(), false);
            session.workers().put(consume.tag(), new Worker(feed, consume.settleOnSend()));
        } else if (command instanceof Cancel cancel) {
            session.workers().remove(cancel.tag());
        } else if (command instanceof Settle settle) {
            Lease lease = session.leases().remove(settle.lease());
            lease.feed().settle(lease.record(), settle.outcome());
        } else if (command instanceof PurgeQueue purge) {
            queues.get(purge.name()).moveTo(Value.of("next"));
        } else if (command instanceof DeleteQueue delete) {
            queues.remove(delete.name());
        }
    }

    private void follow(Heard heard, Step step) {
        Connection connection = connections.get(heard.client());
        Effect effect = heard.effect();
        Session session = connection.sessions.get(effect.session());
        if (effect instanceof Effect.Delivery delivery) {
            Worker worker = delivery.consumerTag() == null && step.command() instanceof Get get
                    ? new Worker(queues.get(get.queue()), get.settleOnSend())
                    : session.workers().get(delivery.consumerTag());
            connection.windowBytes -= delivery.message().weight();
            Seen record = worker.feed().take(delivery, heard.body());
            if (worker.settlesOnSend()) {
                worker.feed().settle(record, Outcome.ACCEPT);
            } else {
                session.leases().put(delivery.lease(), new Lease(worker.feed(), record));
            }
        } else if (effect instanceof Effect.Empty) {
            queues.get(((Get) step.command()).queue()).requireNothingToDeliver();
        } else if (effect instanceof Effect.ConsumerCancelled cancelled) {
            session.workers().remove(cancelled.tag());
        } else if (session != null && (effect instanceof Effect.Refused || effect instanceof Effect.SessionClosed)) {
            connection.sessions.remove(effect.session()).close();
        }
    }

    private void disconnect(long client) {
        connections.remove(client).sessions.values().forEach(Session::close);
    }
}
