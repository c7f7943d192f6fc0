package io.millrace.protocol.amqp091;

import static io.millrace.engine.command.Refusal.Reason.ACCESS_REFUSED;
import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.protocol.amqp091.Frames.isSet;
import static io.millrace.protocol.amqp091.Requests.unless;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.InspectExchange;
import io.millrace.engine.command.InspectQueue;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.effect.Effect;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;

/** The methods of one channel that make and remove exchanges, queues and bindings. Each starts with an unused ticket. */
final class Declarations {
    private final Requests requests;
    private String lastQueue = "";

    Declarations(Requests requests) {
        this.requests = requests;
    }

    void declareExchange(FieldReader in) {
        in.uint16();
        String name = Names.read(in);
        String type = in.shortString();
        int bits = in.octet();
        Command command = isSet(bits, 0)
                ? new InspectExchange(name)
                : new DeclareExchange(name, type, isSet(bits, 1), isSet(bits, 2), isSet(bits, 3), in.table());
        requests.ask(
                Method.EXCHANGE_DECLARE, command, unless(isSet(bits, 4), requests.reply(Method.EXCHANGE_DECLARE_OK)));
    }

    void deleteExchange(FieldReader in) {
        in.uint16();
        String name = Names.read(in);
        int bits = in.octet();
        requests.ask(
                Method.EXCHANGE_DELETE,
                new DeleteExchange(name, isSet(bits, 0)),
                unless(isSet(bits, 1), requests.reply(Method.EXCHANGE_DELETE_OK)));
    }

    void bindExchange(Method method, FieldReader in) {
        boolean bind = method == Method.EXCHANGE_BIND;
        in.uint16();
        String destination = Names.read(in);
        String source = Names.read(in);
        String key = in.shortString();
        boolean noWait = isSet(in.octet(), 0);
        requests.ask(
                method,
                new SetBinding(bind, source, destination, true, key, in.table()),
                unless(noWait, requests.reply(bind ? Method.EXCHANGE_BIND_OK : Method.EXCHANGE_UNBIND_OK)));
    }

    void declareQueue(FieldReader in) {
        in.uint16();
        String name = Names.read(in);
        int bits = in.octet();
        Command command;
        if (name.equals(DirectReplies.PSEUDO_QUEUE)) {
            requests.answerInTurn(Method.QUEUE_DECLARE, unless(isSet(bits, 4), answer -> sendStatus(name, 0, 1)));
            return;
        } else if (isSet(bits, 0) || name.startsWith(DirectReplies.PREFIX)) {
            lastQueue = orLastQueue(name);
            command = new InspectQueue(lastQueue);
        } else if (name.startsWith("amq.")) {
            throw ACCESS_REFUSED.because("queue name '" + name + "' contains reserved prefix 'amq.*'");
        } else {
            lastQueue = name.isEmpty() ? Names.unique("amq.gen-") : name;
            DeclareQueue.Access access = isSet(bits, 2) ? DeclareQueue.Access.EXCLUSIVE : DeclareQueue.Access.SHARED;
            command = new DeclareQueue(lastQueue, access, isSet(bits, 1), isSet(bits, 3), in.table());
        }
        requests.ask(Method.QUEUE_DECLARE, command, unless(isSet(bits, 4), answer -> {
            Effect.QueueStatus status = (Effect.QueueStatus) answer;
            sendStatus(status.name(), status.messages(), status.consumers());
        }));
    }

    void bindQueue(Method method, FieldReader in) {
        boolean bind = method == Method.QUEUE_BIND;
        in.uint16();
        String named = Names.read(in);
        String queue = orLastQueue(named);
        String exchange = Names.read(in);
        String key = in.shortString();
        boolean noWait = bind && isSet(in.octet(), 0);
        requests.ask(
                method,
                new SetBinding(
                        bind, exchange, queue, false, named.isEmpty() && key.isEmpty() ? queue : key, in.table()),
                unless(noWait, requests.reply(bind ? Method.QUEUE_BIND_OK : Method.QUEUE_UNBIND_OK)));
    }

    void purgeQueue(FieldReader in) {
        PurgeQueue command = new PurgeQueue(readQueue(in));
        requests.ask(Method.QUEUE_PURGE, command, unless(isSet(in.octet(), 0), replyWithCount(Method.QUEUE_PURGE_OK)));
    }

    void deleteQueue(FieldReader in) {
        String queue = readQueue(in);
        int bits = in.octet();
        requests.ask(
                Method.QUEUE_DELETE,
                new DeleteQueue(queue, isSet(bits, 0), isSet(bits, 1)),
                unless(isSet(bits, 2), replyWithCount(Method.QUEUE_DELETE_OK)));
    }

    /** Reads a ticket and a queue's name, where no name means the queue last declared. */
    String readQueue(FieldReader in) {
        in.uint16();
        return orLastQueue(Names.read(in));
    }

    private String orLastQueue(String name) {
        if (name.isEmpty() && lastQueue.isEmpty()) {
            throw NOT_FOUND.because("no previously declared queue");
        }
        return name.isEmpty() ? lastQueue : name;
    }

    private void sendStatus(String name, long messages, int consumers) {
        requests.send(
                Method.QUEUE_DECLARE_OK,
                new FieldWriter().shortString(name).uint32(capped(messages)).uint32(consumers));
    }

    private Requests.Reply replyWithCount(Method method) {
        return answer -> requests.send(method, new FieldWriter().uint32(capped(((Effect.Count) answer).messages())));
    }

    private static long capped(long count) {
        return Math.min(count, Integer.MAX_VALUE);
    }
}
