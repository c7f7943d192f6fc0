package io.millrace.protocol.stomp;

import io.millrace.engine.command.AttachError;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.CommitAcross;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Publish;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Body;
import io.millrace.message.Message;
import io.millrace.node.Link;
import io.millrace.protocol.shared.Destination;
import java.util.List;

/** Turns the frames of a client that has logged in into commands, and effects into frames. */
final class Conversation {
    private final Link link;
    private final Requests requests;
    private final Declarations declarations;
    private final Acknowledgements acknowledgements;
    private final Subscriptions subscriptions;
    private final Transactions transactions;

    Conversation(StompSettings settings, Login login, Link link, FrameWriter out, Runnable onConnected) {
        this.link = link;
        this.requests = new Requests(link, out);
        this.declarations = new Declarations(requests);
        this.acknowledgements = new Acknowledgements(login.session(), login.version());
        this.subscriptions = new Subscriptions(requests, declarations, acknowledgements, out);
        this.transactions = new Transactions(link, settings.maxTransactionBytes());
        requests.ask(new OpenSession(), null, onConnected);
    }

    Link link() {
        return link;
    }

    void flush() {
        link.flush();
        declarations.onFlush();
    }

    boolean isCongested() {
        return requests.isCongested();
    }

    /** As in RabbitMQ, a frame that makes no sense gets an error and the connection goes on, unless a transaction would lack it. */
    void onFrame(Frame frame, byte[] body) {
        try {
            switch (frame.verb()) {
                case SEND -> send(frame, body);
                case SUBSCRIBE -> subscriptions.subscribe(frame);
                case UNSUBSCRIBE -> subscriptions.unsubscribe(frame);
                case ACK, NACK -> settle(frame);
                case BEGIN -> {
                    transactions.begin(frame);
                    requests.finish(frame);
                }
                case COMMIT -> commit(frame);
                case ABORT -> {
                    transactions.end(frame, aborted -> {});
                    requests.finish(frame);
                }
                default -> throw new StompException("Illegal command", "this connection has logged in already");
            }
        } catch (StompException e) {
            if (transactions.isOpen(frame)) {
                throw e;
            }
            requests.complain(e, frame);
        }
    }

    void onEffect(Effect effect) {
        if (effect instanceof Effect.Delivery delivery) {
            subscriptions.deliver(delivery);
        } else if (effect instanceof Effect.ConsumerCancelled cancelled) {
            subscriptions.onCancelled(cancelled.tag());
        } else if (effect.session() == Requests.SESSION) {
            requests.onAnswer(effect);
        }
    }

    StompException errorFor(Effect.Refused refused) {
        return refused.session() == Requests.SESSION
                ? requests.errorFor(refused)
                : new StompException("Bad CONNECT", refused.refusal().text());
    }

    private void send(Frame frame, byte[] body) {
        Destination destination = frame.destination();
        Transactions.Transaction transaction = transactions.find(frame);
        String userId = frame.get(Headers.USER_ID);
        if (userId != null && !link.rights().mayActAs(userId)) {
            throw StompException.invalidHeader(
                    Headers.USER_ID,
                    "names another user than '" + link.rights().principal().name() + "'");
        }
        subscriptions.openReplyQueue(frame);
        Message message = new Message(Headers.toEnvelope(frame, destination.toAddress()), new Body.InMemory(body));
        declarations.ensurePresent(destination, frame);
        if (transaction != null) {
            transactions.add(transaction, new Publish(message, false, false));
            requests.finish(frame);
        } else if (frame.receipt() != null) {
            requests.finish(new Publish(message, false, true), frame);
        } else {
            requests.tell(new Publish(message, false, false));
        }
    }

    private void settle(Frame frame) {
        Acknowledgements.Verdict verdict = acknowledgements.read(frame);
        Transactions.Transaction transaction = transactions.find(frame);
        if (frame.verb() == Frame.Verb.NACK && frame.get("x-error") != null) {
            requests.tell(new AttachError(verdict.lease(), frame.require("x-error")));
        }
        if (transaction != null) {
            transactions.add(transaction, verdict);
        } else {
            acknowledgements.resolve(verdict).forEach(requests::tell);
        }
        requests.finish(frame);
    }

    private void commit(Frame frame) {
        transactions.end(frame, transaction -> {
            List<CommitAcross.Part> settlements = transaction.verdicts.stream()
                    .flatMap(verdict -> acknowledgements.resolve(verdict).stream())
                    .map(run -> new CommitAcross.Part(Requests.SESSION, run))
                    .toList();
            requests.finish(new CommitAcross(new Commit(transaction.publishes), settlements), frame);
        });
    }
}
