package io.millrace.engine;

import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.AttachError;
import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.CommitAcross;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.FailSession;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.InspectExchange;
import io.millrace.engine.command.InspectQueue;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.RenewLease;
import io.millrace.engine.command.ReviewCredit;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.SetCredit;
import io.millrace.engine.command.SetPrefetch;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.SettleRun;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.queue.Publication;
import io.millrace.engine.queue.Queue;
import io.millrace.engine.queue.Receipts;
import io.millrace.engine.queue.Stock;
import io.millrace.engine.queue.StreamsAsQueues;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.routing.Destination;
import io.millrace.engine.routing.Exchange;
import io.millrace.engine.routing.Router;
import io.millrace.engine.routing.Target;
import io.millrace.engine.session.Session;
import io.millrace.engine.stream.PlannedAppends;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.view.Count;
import io.millrace.message.Message;
import io.millrace.message.Stamp;
import io.millrace.message.Value;
import io.millrace.store.Invariant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies the commands of a session that is open, and answers them. */
final class SessionCommands {
    private static final int MAX_COPIES_PER_COMMIT = 1_000_000;

    private SessionCommands() {}

    static void apply(Admissions admissions, Session session, Command command) {
        session.beforeCommand(command);
        String change = Changes.of(session.client().host(), command);
        Effect answer = answer(admissions, session, command);
        session.client().note(change);
        if (answer != null) {
            session.emit(answer);
        }
    }

    private static @Nullable Effect answer(Admissions admissions, Session session, Command command) {
        VirtualHost host = session.client().host();
        long client = session.client().id();
        switch (command.kind()) {
            case PUBLISH -> {
                return publish(session, (Publish) command);
            }
            case SETTLE -> {
                session.settle((Settle) command);
                return null;
            }
            case SETTLE_RUN -> {
                session.settle((SettleRun) command);
                return null;
            }
            case ATTACH_ERROR -> {
                AttachError error = (AttachError) command;
                session.attachError(error.lease(), error.text());
                return error.confirm() ? new Effect.Accepted(session.number(), 1) : null;
            }
            case SET_CREDIT -> {
                session.setCredit((SetCredit) command);
                return null;
            }
            case REVIEW_CREDIT -> {
                return session.reviewCredit((ReviewCredit) command);
            }
            case GET -> {
                session.get((Get) command);
                return null;
            }
            case FAIL_SESSION -> {
                FailSession failure = (FailSession) command;
                Command.Kind cause = failure.cause();
                if (cause == null || cause == Command.Kind.FAIL_SESSION) {
                    session.fail(failure.refusal(), cause);
                } else {
                    session.refuse(failure.refusal(), cause);
                }
                return null;
            }
            case DECLARE_QUEUE -> {
                DeclareQueue declaration = host.maker().withDefaultType((DeclareQueue) command);
                return admissions.create(
                        session.client(),
                        declaration.name(),
                        () -> StreamsAsQueues.isMeantBy(declaration)
                                ? status(session, StreamsAsQueues.declare(host, declaration))
                                : status(session, host.maker().declare(declaration, client)));
            }
            case INSPECT_QUEUE -> {
                String name = ((InspectQueue) command).name();
                Stream stream = host.findStream(name);
                return stream != null ? status(session, stream) : status(session, host.inspect(name, client));
            }
            case PURGE_QUEUE -> {
                return new Effect.Count(
                        session.number(),
                        host.require(((PurgeQueue) command).name(), client).purge());
            }
            case DELETE_QUEUE -> {
                return new Effect.Count(session.number(), deleteQueue(host, client, (DeleteQueue) command));
            }
            case SET_PREFETCH -> session.setPrefetch((SetPrefetch) command);
            case DECLARE_EXCHANGE -> host.router().declare((DeclareExchange) command);
            case INSPECT_EXCHANGE -> host.router().require(((InspectExchange) command).name());
            case DELETE_EXCHANGE -> host.router().delete((DeleteExchange) command);
            case SET_BINDING -> setBinding(host, client, (SetBinding) command);
            case CONSUME -> session.consume((Consume) command);
            case RENEW_LEASE -> session.renew(((RenewLease) command).lease());
            case CANCEL -> session.cancel(((Cancel) command).tag());
            case COMMIT -> commit(session, ((Commit) command).publishes(), true);
            case COMMIT_ACROSS -> commitAcross(session, (CommitAcross) command);
            case ROLLBACK -> session.rollBackStaged();
            default -> Invariant.check(command instanceof Barrier, "a command reached a session that is not for one");
        }
        return new Effect.Done(session.number());
    }

    /** A link sends again what was refused, so such a message enters all of its queues or none. */
    private static @Nullable Effect publishOnce(Session session, Publish stamped, String stamp) {
        Receipts receipts = session.client().host().receipts();
        String user = session.client().userName();
        if (receipts.has(user, stamp)) {
            return stamped.confirm() ? new Effect.Accepted(session.number(), 1) : null;
        }
        Message message = new Message(
                stamped.message().envelope().withoutNote(Stamp.HEADER),
                stamped.message().body());
        Publication publication = session.client().host().prepare(message);
        if (!publication.fitsEverywhere()) {
            return stamped.confirm() ? new Effect.Rejected(session.number()) : null;
        }
        Effect answer =
                publish(session, new Publish(message, stamped.returnIfUnroutable(), stamped.confirm()), publication);
        if (publication.copies() > 0) {
            receipts.add(user, stamp);
        }
        return answer;
    }

    private static @Nullable Effect publish(Session session, Publish publish) {
        Value stamp = publish.message().envelope().notes().get(Stamp.HEADER);
        return stamp != null
                ? publishOnce(session, publish, stamp.toString())
                : publish(session, publish, session.client().host().prepare(publish.message()));
    }

    private static @Nullable Effect publish(Session session, Publish publish, Publication publication) {
        publication.plan(new PlannedAppends());
        boolean accepted = carryOut(session, publish, publication);
        if (!publish.confirm()) {
            return null;
        }
        session.noteConfirm();
        publication.meter().add(Count.CONFIRMED, accepted ? 1 : 0);
        return accepted ? new Effect.Accepted(session.number(), 1) : new Effect.Rejected(session.number());
    }

    private static void commitAcross(Session session, CommitAcross request) {
        for (CommitAcross.Part part : request.settlements()) {
            Session holder = session.client().session(part.session());
            if (holder == null || !holder.holdsAll(part.run())) {
                throw PRECONDITION_FAILED.because(
                        "nothing was committed, because a message that the transaction settles has gone back to its queue");
            }
        }
        commit(session, request.commit().publishes(), false);
        for (CommitAcross.Part part : request.settlements()) {
            requireNonNull(session.client().session(part.session())).settle(part.run());
        }
    }

    private static void commit(Session session, List<Publish> publishes, boolean canReturn) {
        VirtualHost host = session.client().host();
        List<Publication> publications = new ArrayList<>();
        PlannedAppends planned = new PlannedAppends();
        long copies = 0;
        for (Publish publish : publishes) {
            Publication publication = host.prepare(publish.message());
            if (!canReturn && publish.returnIfUnroutable() && publication.copies() == 0) {
                throw NOT_FOUND.because("nothing was committed, because no queue would take one of the messages");
            }
            publication.plan(planned);
            publications.add(publication);
            copies += publication.copies();
            if (copies > MAX_COPIES_PER_COMMIT) {
                throw PRECONDITION_FAILED.because("nothing was committed, because the transaction would put more than "
                        + MAX_COPIES_PER_COMMIT + " messages into queues");
            }
        }
        Publication.requireRoomForAll(publications);
        for (int i = 0; i < publishes.size(); i++) {
            Invariant.check(carryOut(session, publishes.get(i), publications.get(i)), "a transaction was torn");
        }
        session.commitStaged();
    }

    private static boolean carryOut(Session session, Publish publish, Publication publication) {
        if (publication.copies() == 0 && publish.returnIfUnroutable()) {
            session.emit(new Effect.Returned(session.number(), publish.message()));
            publication.meter().add(Count.UNROUTABLE_RETURNED);
        } else if (publication.copies() == 0) {
            publication.meter().add(Count.UNROUTABLE_DROPPED);
        }
        return publication.carryOut(session.client().describe());
    }

    private static Effect status(Session session, Queue queue) {
        return new Effect.QueueStatus(
                session.number(),
                queue.name(),
                queue.stock().backlog(),
                queue.audience().size());
    }

    private static Effect status(Session session, Stream stream) {
        return new Effect.QueueStatus(session.number(), stream.name(), stream.size(), stream.feedCount());
    }

    private static long deleteQueue(VirtualHost host, long client, DeleteQueue request) {
        Stream stream = host.findStream(request.name());
        if (stream != null) {
            long size = stream.size();
            requireDeletable(request, stream, size, stream.feedCount());
            host.streams().delete(stream);
            return size;
        }
        Queue queue = host.find(request.name(), client);
        if (queue == null) {
            return 0;
        }
        Stock stock = queue.stock();
        long size = stock.backlog();
        requireDeletable(
                request,
                queue,
                size + stock.delayed() + stock.keptDeadLetters(),
                queue.audience().size());
        queue.delete();
        return size;
    }

    private static void requireDeletable(DeleteQueue request, Target target, long size, int consumers) {
        if (request.ifEmpty() && size > 0) {
            throw PRECONDITION_FAILED.because(target.describe() + " not empty");
        }
        if (request.ifUnused() && consumers > 0) {
            throw PRECONDITION_FAILED.because(target.describe() + " in use");
        }
    }

    private static void setBinding(VirtualHost host, long client, SetBinding request) {
        Router router = host.router();
        String name = request.destination();
        if (request.present()) {
            Exchange source = router.require(request.source());
            Destination destination = request.toExchange() ? router.require(name) : host.findTarget(name, client);
            if (destination == null) {
                throw NOT_FOUND.because("no " + host.describeQueue(name));
            }
            router.bind(source, destination, request.key(), request.arguments());
        } else {
            Exchange source = router.find(request.source());
            Destination destination = request.toExchange() ? router.find(name) : host.findTarget(name, client);
            if (source != null && destination != null) {
                router.unbind(source, destination, request.key(), request.arguments());
            }
        }
    }
}
