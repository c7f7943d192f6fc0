package io.millrace.protocol.amqp091;

import static io.millrace.protocol.amqp091.Frames.isSet;
import static io.millrace.protocol.amqp091.Requests.unless;

import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.SetPrefetch;
import io.millrace.engine.command.Settle;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Fields;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;

/** The methods of one channel that take messages and settle them. A delivery tag is the engine's lease number. */
final class Consuming {
    private final Conversation conversation;
    private final Requests requests;
    private final Declarations declarations;
    private final DirectReplies directReplies;

    Consuming(Conversation conversation, Requests requests, Declarations declarations, DirectReplies directReplies) {
        this.conversation = conversation;
        this.requests = requests;
        this.declarations = declarations;
        this.directReplies = directReplies;
    }

    void qos(FieldReader in) {
        long prefetchBytes = in.uint32();
        if (prefetchBytes != 0) {
            throw ReplyCode.NOT_IMPLEMENTED.because("prefetch_size!=0 (" + prefetchBytes + ")");
        }
        int count = in.uint16();
        SetPrefetch.Scope scope = isSet(in.octet(), 0)
                ? SetPrefetch.Scope.SESSION
                : conversation.settings().consumerPrefetchScope();
        requests.ask(Method.BASIC_QOS, new SetPrefetch(count, scope), requests.reply(Method.BASIC_QOS_OK));
    }

    void consume(FieldReader in) {
        String queue = declarations.readQueue(in);
        String named = in.shortString();
        String tag = named.isEmpty() ? Names.unique("amq.ctag-") : named;
        int bits = in.octet();
        boolean noAck = isSet(bits, 1);
        Fields arguments = in.table();
        if (queue.equals(DirectReplies.PSEUDO_QUEUE)) {
            requests.ask(Method.BASIC_CONSUME, directReplies.start(tag, noAck), Requests.SILENCE);
            queue = directReplies.address();
        }
        requests.ask(
                Method.BASIC_CONSUME,
                new Consume(queue, tag, noAck, isSet(bits, 2), arguments),
                unless(isSet(bits, 3), requests.reply(Method.BASIC_CONSUME_OK, new FieldWriter().shortString(tag))));
    }

    void cancel(FieldReader in) {
        String tag = in.shortString();
        directReplies.stop(tag);
        requests.ask(
                Method.BASIC_CANCEL,
                new Cancel(tag),
                unless(
                        isSet(in.octet(), 0),
                        requests.reply(Method.BASIC_CANCEL_OK, new FieldWriter().shortString(tag))));
    }

    void onCancelled(String tag) {
        directReplies.stop(tag);
        if (conversation.handshake().clientCan("consumer_cancel_notify")) {
            requests.send(
                    Method.BASIC_CANCEL, new FieldWriter().shortString(tag).octet(1));
        }
    }

    void get(FieldReader in) {
        requests.ask(Method.BASIC_GET, new Get(declarations.readQueue(in), isSet(in.octet(), 0)), answer -> {
            if (answer instanceof Effect.Delivery delivery) {
                conversation.out().delivery(delivery);
            } else {
                requests.send(Method.BASIC_GET_EMPTY, new FieldWriter().shortString(""));
            }
        });
    }

    void settle(Method method, FieldReader in, boolean transactional) {
        long tag = in.int64();
        int bits = in.octet();
        boolean multiple = method != Method.BASIC_REJECT && isSet(bits, 0);
        boolean requeue = isSet(bits, method == Method.BASIC_REJECT ? 0 : 1);
        Outcome outcome = method == Method.BASIC_ACK ? Outcome.ACCEPT : requeue ? Outcome.RETURN : Outcome.REJECT;
        requests.tell(new Settle(tag, multiple, outcome, transactional));
    }

    void recover(Method method, FieldReader in) {
        if (!isSet(in.octet(), 0)) {
            throw ReplyCode.NOT_IMPLEMENTED.because("requeue=false");
        }
        // Clients drop what they had buffered when they see the answer, so it goes ahead of the redeliveries.
        requests.answerInTurn(
                method, unless(method == Method.BASIC_RECOVER_ASYNC, requests.reply(Method.BASIC_RECOVER_OK)));
        requests.tell(new Settle(0, true, Outcome.RETURN, false));
    }
}
