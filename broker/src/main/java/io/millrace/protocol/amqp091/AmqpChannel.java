package io.millrace.protocol.amqp091;

import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.FailSession;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.effect.Effect;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One channel: its life from open to close, and the way from each method and effect to its handler. */
final class AmqpChannel {
    private enum State {
        OPEN,
        /** A refusal or the client's close is on its way through the engine. Frames are ignored. */
        ENDING,
        /** The session is gone, and our {@code channel.close} awaits its answer. */
        CLOSED_BY_SERVER
    }

    private final Conversation conversation;
    private final int number;
    private final Requests requests;
    private final DirectReplies directReplies = new DirectReplies();
    private final Publishing publishing;
    private final Declarations declarations;
    private final Consuming consuming;
    private State state = State.OPEN;
    private boolean clientAwaitsCloseOk;
    private Method refusedAtDoor = Method.NONE;
    private Method lastSettlement = Method.NONE;

    AmqpChannel(Conversation conversation, int number) {
        this.conversation = conversation;
        this.number = number;
        this.requests = new Requests(conversation, number);
        this.publishing = new Publishing(conversation, number, requests, directReplies);
        this.declarations = new Declarations(requests);
        this.consuming = new Consuming(conversation, requests, declarations, directReplies);
    }

    void open() {
        requests.ask(
                Method.CHANNEL_OPEN,
                new OpenSession(),
                requests.reply(Method.CHANNEL_OPEN_OK, new FieldWriter().uint32(0)));
    }

    /** Whether its number may be used again. When both sides close at once, some clients skip their close-ok. */
    boolean isFinished() {
        return state == State.CLOSED_BY_SERVER;
    }

    boolean holdsReservation() {
        return publishing.holdsReservation();
    }

    boolean onMethod(Method method, ByteBuffer arguments) {
        if (state != State.OPEN) {
            onMethodWhileClosing(method);
            return true;
        }
        publishing.requireNoContentExpected();
        try {
            if (method == Method.BASIC_PUBLISH) {
                return publishing.onPublish(arguments);
            }
            dispatch(method, new FieldReader(arguments));
        } catch (RefusedException e) {
            refuse(method, e);
        }
        return true;
    }

    boolean onContent(int type, ByteBuffer payload) {
        try {
            return state != State.OPEN || publishing.onContent(type, payload);
        } catch (RefusedException e) {
            refuse(Method.BASIC_PUBLISH, e);
            return true;
        }
    }

    void onEffect(Effect effect) {
        if (effect instanceof Effect.Delivery delivery && delivery.consumerTag() != null) {
            conversation.out().delivery(delivery);
        } else if (effect instanceof Effect.Accepted accepted) {
            publishing.confirm(Method.BASIC_ACK, accepted.count());
        } else if (effect instanceof Effect.Rejected) {
            publishing.confirm(Method.BASIC_NACK, 1);
        } else if (effect instanceof Effect.Returned returned) {
            conversation.out().returned(number, returned.message());
        } else if (effect instanceof Effect.ConsumerCancelled cancelled) {
            consuming.onCancelled(cancelled.tag());
        } else if (effect instanceof Effect.Refused refused) {
            onRefused(refused);
        } else if (effect instanceof Effect.SessionClosed) {
            onSessionClosed();
        } else {
            requests.onAnswer(effect);
        }
    }

    private void dispatch(Method method, FieldReader in) {
        switch (method) {
            case BASIC_ACK, BASIC_NACK, BASIC_REJECT -> {
                lastSettlement = method;
                consuming.settle(method, in, publishing.isTransactional());
            }
            case BASIC_QOS -> consuming.qos(in);
            case BASIC_CONSUME -> consuming.consume(in);
            case BASIC_CANCEL -> consuming.cancel(in);
            case BASIC_GET -> consuming.get(in);
            case BASIC_RECOVER, BASIC_RECOVER_ASYNC -> consuming.recover(method, in);
            case EXCHANGE_DECLARE -> declarations.declareExchange(in);
            case EXCHANGE_DELETE -> declarations.deleteExchange(in);
            case EXCHANGE_BIND, EXCHANGE_UNBIND -> declarations.bindExchange(method, in);
            case QUEUE_DECLARE -> declarations.declareQueue(in);
            case QUEUE_BIND, QUEUE_UNBIND -> declarations.bindQueue(method, in);
            case QUEUE_PURGE -> declarations.purgeQueue(in);
            case QUEUE_DELETE -> declarations.deleteQueue(in);
            case CONFIRM_SELECT -> publishing.selectConfirms(in);
            case TX_SELECT -> publishing.selectTransactions();
            case TX_COMMIT -> publishing.commit();
            case TX_ROLLBACK -> publishing.rollBack();
            case CHANNEL_FLOW -> flow(in);
            case CHANNEL_CLOSE -> closeForClient();
            case ACCESS_REQUEST ->
                requests.answerInTurn(method, requests.reply(Method.ACCESS_REQUEST_OK, new FieldWriter().uint16(1)));
            // Some clients answer a cancellation or a crossed close although nobody waits for it.
            case BASIC_CANCEL_OK, CHANNEL_CLOSE_OK -> {}
            default ->
                throw ReplyCode.COMMAND_INVALID.because("unexpected method '" + method + "' on channel " + number);
        }
    }

    private void flow(FieldReader in) {
        if (!Frames.isSet(in.octet(), 0)) {
            throw ReplyCode.NOT_IMPLEMENTED.because("active=false");
        }
        requests.answerInTurn(Method.CHANNEL_FLOW, requests.reply(Method.CHANNEL_FLOW_OK, new FieldWriter().octet(1)));
    }

    private void onMethodWhileClosing(Method method) {
        if (state == State.CLOSED_BY_SERVER && method == Method.CHANNEL_CLOSE_OK) {
            conversation.forget(number);
        } else if (state == State.CLOSED_BY_SERVER && method == Method.CHANNEL_CLOSE) {
            conversation.out().method(number, Method.CHANNEL_CLOSE_OK);
        } else if (method == Method.CHANNEL_CLOSE && !clientAwaitsCloseOk) {
            closeForClient();
        }
    }

    private void closeForClient() {
        end(State.ENDING);
        clientAwaitsCloseOk = true;
        requests.tell(new CloseSession());
    }

    private void refuse(Method method, RefusedException refusal) {
        end(State.ENDING);
        refusedAtDoor = method;
        requests.tell(new FailSession(refusal.refusal()));
    }

    private void onRefused(Effect.Refused refused) {
        Method cause = causeOf(refused.cause());
        ReplyCode code = ReplyCode.of(refused.refusal().reason());
        end(State.CLOSED_BY_SERVER);
        requests.abandon();
        if (code == ReplyCode.NOT_ALLOWED) {
            throw new ConnectionException(code, refused.refusal().text(), cause);
        }
        requests.send(Method.CHANNEL_CLOSE, code.closing(refused.refusal().text(), cause));
        if (clientAwaitsCloseOk) {
            // At once, since the client may open this number again as soon as it has read our close.
            clientAwaitsCloseOk = false;
            conversation.out().method(number, Method.CHANNEL_CLOSE_OK);
        }
    }

    private void onSessionClosed() {
        // Before its open-ok, this can only be about an earlier channel of the same number.
        if (clientAwaitsCloseOk && requests.oldestUnanswered() != Method.CHANNEL_OPEN) {
            conversation.out().method(number, Method.CHANNEL_CLOSE_OK);
            conversation.forget(number);
        }
    }

    private Method causeOf(Command.@Nullable Kind command) {
        if (command == null) {
            return Method.NONE;
        }
        return switch (command) {
            case PUBLISH -> Method.BASIC_PUBLISH;
            case SETTLE -> lastSettlement;
            case FAIL_SESSION -> refusedAtDoor;
            default -> requests.oldestUnanswered();
        };
    }

    private void end(State next) {
        state = next;
        publishing.discard();
    }
}
