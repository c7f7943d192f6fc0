package io.millrace.node;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.Limit;
import io.millrace.engine.command.access.User;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.Directory;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.Watch;
import io.millrace.message.Body;
import io.millrace.message.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A link for a front end whose requests stand alone, with their results as futures. They all complete on the client's one
 * thread, which also calls every method here.
 */
public final class Caller {
    private static final int SESSION = 1;

    private final Link link;
    private final ScheduledExecutorService thread;
    private final Runnable wake;
    private final boolean isLimited;
    private final Long2ObjectHashMap<CompletableFuture<Reply>> unanswered = new Long2ObjectHashMap<>();
    private final Set<CompletableFuture<Boolean>> waits = new LinkedHashSet<>();
    private final CompletableFuture<Reply> connected = new CompletableFuture<>();
    private final Long2ObjectHashMap<List<Message>> enclosures = new Long2ObjectHashMap<>();

    /** Gathers the body of the last message from the disk. */
    private @Nullable ByteBuffer arriving;

    /** Why the engine did not admit the client. */
    private @Nullable Refusal refusal;

    /** What its one session has heard since the last command; null until that is opened. */
    private @Nullable List<Effect> heard;

    private long lastTicket;
    private boolean closed;

    /** @param wake from any thread; it must soon lead to {@link #takeAnswers} and then {@link Link#flush} on the client's */
    public Caller(Node node, Connect request, ScheduledExecutorService thread, Runnable wake) {
        this.link = node.connect(request, wake);
        this.thread = thread;
        this.wake = wake;
        this.isLimited = isLimited(request, node.directory());
    }

    public Link link() {
        return link;
    }

    /** Completes once the engine knows the client, or has refused it. Calls need not wait for it. */
    public CompletableFuture<Reply> connected() {
        return connected;
    }

    /** A refusal fails the future with a {@link RefusedException}. */
    @SuppressWarnings("unchecked") // The engine answers each request with the type that it names.
    public <R extends Reply> CompletableFuture<R> call(Request<R> request) {
        if (closed) {
            return CompletableFuture.failedFuture(new LinkLostException());
        }
        if (!link.canTake(request.weight())) {
            enclosures.remove(lastTicket + 1);
            return CompletableFuture.failedFuture(
                    Refusal.Reason.TOO_LARGE.because("the request is too large for this node's memory"));
        }
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        unanswered.put(++lastTicket, reply);
        if (!link.hasUnflushed()) {
            wake.run();
        }
        link.submit(Parcel.NO_SESSION, new Call(lastTicket, request));
        return (CompletableFuture<R>) reply;
    }

    /** The same for a request whose answer encloses messages. They are added to the list first, with their bodies in memory. */
    public <R extends Reply> CompletableFuture<R> call(Request<R> request, List<Message> enclosed) {
        enclosures.put(lastTicket + 1, enclosed);
        return call(request);
    }

    /**
     * Gives a command to the caller's one session, and returns what that then hears, with bodies in memory. The next must wait for
     * this answer. A refusal fails the future, and ends the session.
     */
    public CompletableFuture<List<Effect>> converse(Command command) {
        wake.run();
        if (heard == null) {
            link.submit(SESSION, new OpenSession(false));
        }
        List<Effect> answers = new ArrayList<>();
        heard = answers;
        link.submit(SESSION, command);
        return call(new Request.CatchUp()).thenApply(done -> {
            for (Effect answer : answers) {
                if (answer instanceof Effect.Refused refused) {
                    throw refused.refusal().reason().because(refused.refusal().text());
                }
            }
            return answers;
        });
    }

    /** Asks this node's replica, which may lag behind the cluster. The question runs on the engine's thread, and must be quick. */
    public <T> CompletableFuture<T> query(Function<HostView, T> question) {
        return onceAdmitted(() -> onOwnThread(link.query(question)));
    }

    /** The same, once the replica has all that was confirmed anywhere before now. */
    public <T> CompletableFuture<T> queryCurrent(Function<HostView, T> question) {
        return link.mayLag() ? call(new Request.CatchUp()).thenCompose(done -> query(question)) : query(question);
    }

    /** A question that may wait for a better answer. */
    public interface Poll<T> {
        /**
         * Returns nothing to be asked again when the watch fires, or the time is up.
         *
         * @param watch null if it must answer now
         */
        Optional<T> look(HostView host, @Nullable Watch watch);
    }

    @SuppressWarnings("CollectionUndefinedEquality") // A wait is known by its identity.
    public <T> CompletableFuture<T> poll(long waitMillis, Poll<T> poll) {
        CompletableFuture<Boolean> timeUp = new CompletableFuture<>();
        ScheduledFuture<?> timer = thread.schedule(() -> timeUp.complete(true), waitMillis, TimeUnit.MILLISECONDS);
        waits.add(timeUp);
        if (closed || waitMillis <= 0) {
            timeUp.complete(true);
        }
        return onceAdmitted(() -> onOwnThread(new LongPoll<>(link, poll, timeUp).start()))
                .whenComplete((answer, failure) -> {
                    timer.cancel(false);
                    waits.remove(timeUp);
                });
    }

    /** Runs something that may wait for the disk, such as reading an excerpt, on another thread. */
    public <T> CompletableFuture<T> read(Supplier<T> reading) {
        return read(false, reading);
    }

    /** The same. Readers of old excerpts share a thread of their own, and so hold up only each other. */
    public <T> CompletableFuture<T> read(boolean isOld, Supplier<T> reading) {
        return onOwnThread(link.read(isOld, reading));
    }

    /** Completes the futures of the calls that are answered. */
    public void takeAnswers() {
        for (Effect effect = nextEffect(); effect != null; effect = nextEffect()) {
            if (effect instanceof Effect.Enclosure enclosure) {
                enclose(enclosure);
            } else if (effect instanceof Effect.Answer answer) {
                enclosures.remove(answer.ticket());
                complete(unanswered.remove(answer.ticket()), answer.reply());
            } else if (heard != null && effect.session() == SESSION) {
                heard.add(
                        effect instanceof Effect.Delivery delivery
                                ? delivery.with(inMemory(delivery.message()))
                                : effect);
            } else if (effect instanceof Effect.Refused refused) {
                refusal = refused.refusal();
                complete(connected, refusal);
            } else {
                complete(connected, Reply.DONE);
            }
        }
    }

    /** Ends the client. What it has called so far is still carried out. */
    public void close() {
        closed = true;
        link.close();
        List<CompletableFuture<Reply>> abandoned = List.copyOf(unanswered.values());
        unanswered.clear();
        abandoned.forEach(reply -> reply.completeExceptionally(
                refusal == null ? new LinkLostException() : refusal.reason().because(refusal.text())));
        connected.completeExceptionally(new LinkLostException());
        List.copyOf(waits).forEach(wait -> wait.complete(true));
    }

    /** Null also while a body is being read. */
    private @Nullable Effect nextEffect() {
        while (link.hasBody()) {
            ByteBuffer part = link.pollBody();
            if (part == null) {
                return null;
            }
            if (arriving != null) {
                arriving.put(part);
            }
        }
        arriving = null;
        return link.poll();
    }

    private void enclose(Effect.Enclosure enclosure) {
        requireNonNull(enclosures.get(enclosure.ticket())).add(inMemory(enclosure.message()));
    }

    /** The body is whole before the next effect is taken. */
    private Message inMemory(Message message) {
        if (message.body() instanceof Body.InMemory) {
            return message;
        }
        arriving = ByteBuffer.allocate(message.body().size());
        return new Message(message.envelope(), new Body.InMemory(arriving.array()));
    }

    private static void complete(@Nullable CompletableFuture<Reply> future, Reply reply) {
        if (future != null && reply instanceof Refusal refusal) {
            future.completeExceptionally(refusal.reason().because(refusal.text()));
        } else if (future != null) {
            future.complete(reply);
        }
    }

    private static boolean isLimited(Connect request, Directory directory) {
        User user = directory.user(request.user());
        HostProfile host = directory.host(request.virtualHost());
        return (user != null && user.limits().values().containsKey(Limit.CONNECTIONS))
                || (host != null && host.limits().values().containsKey(Limit.CONNECTIONS));
    }

    /** A question does not pass through the journal, so it could overtake the refusal of a connection that is one too many. */
    private <T> CompletableFuture<T> onceAdmitted(Supplier<CompletableFuture<T>> question) {
        return isLimited ? connected.thenCompose(admitted -> question.get()) : question.get();
    }

    private <T> CompletableFuture<T> onOwnThread(CompletableFuture<T> elsewhere) {
        return elsewhere.whenCompleteAsync((result, failure) -> {}, thread);
    }
}
