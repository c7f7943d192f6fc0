package io.millrace.protocol.amqp091;

import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.Command;
import io.millrace.engine.effect.Effect;
import io.millrace.message.amqp091.FieldWriter;
import java.util.ArrayDeque;

/** One channel's commands to the engine, and what to send when each is answered. Answers come in order. */
final class Requests {
    interface Reply {
        void send(Effect answer);
    }

    static final Reply SILENCE = answer -> {};

    private record Awaited(Method method, Reply reply) {}

    private final Conversation conversation;
    private final int channel;
    private final ArrayDeque<Awaited> awaited = new ArrayDeque<>(2);

    Requests(Conversation conversation, int channel) {
        this.conversation = conversation;
        this.channel = channel;
    }

    /** Submits a command whose answer, if any, needs no pairing. */
    void tell(Command command) {
        conversation.link().submit(channel, command);
    }

    void ask(Method method, Command command, Reply reply) {
        awaited.add(new Awaited(method, reply));
        conversation.countUnanswered(1);
        tell(command);
    }

    /** For a method that the front end answers by itself, but not ahead of earlier ones. */
    void answerInTurn(Method method, Reply reply) {
        ask(method, new Barrier(), reply);
    }

    Reply reply(Method method) {
        return answer -> conversation.out().method(channel, method);
    }

    Reply reply(Method method, FieldWriter arguments) {
        return answer -> send(method, arguments);
    }

    void send(Method method, FieldWriter arguments) {
        conversation.out().method(channel, method, arguments);
    }

    static Reply unless(boolean noWait, Reply reply) {
        return noWait ? SILENCE : reply;
    }

    void onAnswer(Effect answer) {
        conversation.countUnanswered(-1);
        awaited.remove().reply().send(answer);
    }

    Method oldestUnanswered() {
        return awaited.isEmpty() ? Method.NONE : awaited.element().method();
    }

    /** The session has ended, and will answer nothing more. */
    void abandon() {
        conversation.countUnanswered(-awaited.size());
        awaited.clear();
    }
}
