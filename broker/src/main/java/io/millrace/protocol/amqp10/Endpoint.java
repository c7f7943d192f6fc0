package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Fields;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.jspecify.annotations.Nullable;

/** Our end of a link, from the client's attach to both sides' detach. Its subclasses are named for what the client does. */
abstract class Endpoint {
    static CompletableFuture<Boolean> done() {
        return completedFuture(true);
    }

    private enum State {
        ATTACHING,
        ATTACHED,
        /** The engine is ending its session. */
        CLOSING,
        /** Our detach is sent. */
        DETACHED
    }

    /** Takes the engine's answer to one command. */
    interface Answer {
        void onAnswer(Effect effect);

        void onRefusal(AmqpException refusal);
    }

    final AmqpSession session;
    final Conversation conversation;
    final Attach request;

    private final int handle;
    private final ArrayDeque<Answer> awaited = new ArrayDeque<>(2);

    private int number;
    private State state = State.ATTACHING;
    private boolean clientHasDetached;
    private boolean clientHasClosed;

    /** Why the link ends, if not at the client's wish. */
    private @Nullable AmqpException error;

    /** Set once the engine has ended its session. */
    private @Nullable AmqpException lostSession;

    /** A queue that was made for this link, and ends with it. */
    private @Nullable String ownQueue;

    Endpoint(AmqpSession session, Attach request, int handle) {
        this.session = session;
        this.conversation = session.conversation();
        this.request = request;
        this.handle = handle;
    }

    /** Finds or makes the node, and puts our terminus into the answer. A failure refuses the link. */
    abstract CompletableFuture<?> setUp(Attach answer);

    abstract void onAttached();

    abstract void onFlow(Flow flow);

    /** The link is ending, and takes nothing more. Its session in the engine is closed once the result is there. */
    abstract CompletableFuture<?> tearDown();

    /** The whole connection is ending, and no more effects come. */
    void onDisconnect(boolean inGoodOrder) {
        state = State.DETACHED;
    }

    final int handle() {
        return handle;
    }

    final int number() {
        return number;
    }

    final boolean isAttached() {
        return state == State.ATTACHED;
    }

    /** Whether there is no more use in setting it up. */
    final boolean isAbandoned() {
        return state != State.ATTACHING || clientHasDetached || error != null;
    }

    /** Whether the client has ended the link, by a detach or with its session, and we had found no fault before. */
    final boolean endsInGoodOrder() {
        return clientHasDetached && error == null;
    }

    /** Whether the client wants what the link stands for to end too. */
    final boolean isClosedByClient() {
        return clientHasClosed && error == null;
    }

    final AmqpException whyEnded() {
        return requireNonNullElseGet(error, () -> Condition.ILLEGAL_STATE.because("the link has ended"));
    }

    final void open() {
        number = conversation.register(this);
        var unusedOpening = ask(new OpenSession(true));
        Attach answer = new Attach()
                .setName(request.getName())
                .setHandle(handle)
                .setRole(request.getRole() == Role.SENDER ? Role.RECEIVER : Role.SENDER)
                .setSenderSettleMode(request.getSenderSettleMode());
        var unused = done().thenCompose(ready -> setUp(answer))
                .whenComplete((ready, failure) -> guarded(() -> answerAttach(answer, failure)));
    }

    final void onDetach(boolean closed) {
        clientHasDetached = true;
        clientHasClosed = closed;
        if (state == State.ATTACHED) {
            close();
        } else if (state == State.DETACHED) {
            session.freeHandle(handle);
        }
    }

    /** Ends the link, and tells the client why. */
    final void fail(AmqpException why) {
        if (error == null && (state == State.ATTACHING || state == State.ATTACHED)) {
            error = why;
            if (state == State.ATTACHED) {
                close();
            }
        }
    }

    void onEffect(Effect effect) {
        if (effect instanceof Effect.Refused refused) {
            AmqpException why = AmqpException.of(refused.refusal());
            lostSession = why;
            List<Answer> abandoned = List.copyOf(awaited);
            awaited.clear();
            abandoned.forEach(answer -> answer.onRefusal(why));
            fail(why);
        } else if (effect instanceof Effect.SessionClosed) {
            conversation.countUnanswered(-1);
            onClosed();
        } else if (effect instanceof Effect.Declined declined) {
            awaited.remove().onRefusal(AmqpException.of(declined.refusal()));
        } else {
            for (int left = effect instanceof Effect.Accepted accepted ? accepted.count() : 1; left > 0; left--) {
                awaited.remove().onAnswer(effect);
            }
        }
    }

    /** For a command that has no answer. */
    final void tell(Command command) {
        conversation.submit(number, command);
    }

    final void ask(Command command, Answer answer) {
        if (lostSession != null) {
            answer.onRefusal(lostSession);
        } else {
            awaited.add(answer);
            tell(command);
        }
    }

    /** The future completes on the connection's thread, before the next effect is taken. */
    final CompletableFuture<Effect> ask(Command command) {
        CompletableFuture<Effect> result = new CompletableFuture<>();
        conversation.countUnanswered(1);
        ask(command, new Answer() {
            @Override
            public void onAnswer(Effect effect) {
                conversation.countUnanswered(-1);
                result.complete(effect);
            }

            @Override
            public void onRefusal(AmqpException refusal) {
                conversation.countUnanswered(-1);
                result.completeExceptionally(refusal);
            }
        });
        return result;
    }

    /** Makes a queue that only this connection can read, and that ends with this link. */
    final CompletableFuture<Effect> declareOwn(String name, DeclareQueue.Access access, Fields arguments) {
        return ask(new DeclareQueue(name, access, false, false, arguments)).thenApply(status -> {
            ownQueue = name;
            return status;
        });
    }

    /** A future would swallow what its last step throws. */
    final void guarded(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            conversation.connection().fail(AmqpException.of(e));
        }
    }

    /** A refusal is an attach without our terminus, and then a detach. */
    private void answerAttach(Attach answer, @Nullable Throwable failure) {
        if (state != State.ATTACHING) {
            return;
        }
        if (failure != null && error == null) {
            error = AmqpException.of(failure);
        }
        if (request.getRole() == Role.SENDER) {
            answer.setSource(request.getSource());
            session.send(error == null ? answer : answer.setTarget((Target) null));
        } else {
            answer.setTarget(request.<Terminus>getTarget()).setInitialDeliveryCount(0);
            session.send(error == null ? answer : answer.setSource(null));
        }
        if (error != null || clientHasDetached) {
            close();
        } else {
            state = State.ATTACHED;
            onAttached();
        }
    }

    private void close() {
        state = State.CLOSING;
        var unused = tearDown().whenComplete((result, failure) -> {
            if (failure != null && error == null) {
                error = AmqpException.of(failure);
            }
            if (ownQueue != null) {
                var unusedDeletion = ask(new DeleteQueue(ownQueue, false, false));
            }
            conversation.countUnanswered(1);
            tell(new CloseSession());
        });
    }

    private void onClosed() {
        state = State.DETACHED;
        conversation.forget(number);
        session.send(new Detach()
                .setHandle(handle)
                .setClosed(error != null || clientHasClosed)
                .setError(error == null ? null : error.toError()));
        if (clientHasDetached) {
            session.freeHandle(handle);
        }
    }
}
