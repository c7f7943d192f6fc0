package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.message.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Publishes to a topic. The engine reads no body, so the sender says which subscriptions want each message, and in which form.
 * Each item reaches all its queues or none.
 *
 * @param source the message in the topic's mailbox from which the items were made. It is settled with them, or is postponed if a
 *     queue is full
 */
public record Broadcast(
        String topic, List<Item> items, @Nullable Held source) implements Request<Broadcast.Result> {
    /** One message. A repeat of it is known by its key, unless that is empty. */
    public record Item(String id, String repeatKey, List<Form> forms) {}

    /**
     * One wording of a message, and who gets it.
     *
     * @param numberAt where in its body the message's number belongs, or negative
     * @param toBindings it also goes wherever its address leads
     * @param subscriptions their ids; those that have ended are passed over
     */
    public record Form(Message message, int numberAt, boolean toBindings, List<String> subscriptions) {
        public static final int NO_NUMBER = -1;
        public static final int NUMBER_DIGITS = 20;

        public static String digitsOf(long number) {
            String digits = Long.toString(number);
            return "0".repeat(NUMBER_DIGITS - digits.length()) + digits;
        }

        private void write(Encoder out) {
            message.write(out);
            out.signed(numberAt).flag(toBindings).texts(subscriptions);
        }

        private static Form read(Decoder in) {
            return new Form(Message.read(in), (int) in.signed(), in.flag(), in.texts());
        }
    }

    /**
     * What became of an item. A repeat has the id and the number of the message that it repeats.
     *
     * @param number counts the topic's messages from 1
     * @param obstacle names what had no room for it, or is null if it was stored or is a repeat
     */
    public record Fate(String id, long number, @Nullable String obstacle) {}

    /** One fate for each item. */
    public record Result(List<Fate> fates) implements Reply {
        @Override
        public long fingerprint() {
            long sum = 0;
            for (Fate fate : fates) {
                sum = 31 * sum + 2 * fate.number() + (fate.obstacle() == null ? 0 : 1);
            }
            return sum;
        }
    }

    @Override
    public Kind kind() {
        return Kind.BROADCAST;
    }

    @Override
    public long weight() {
        return items.stream()
                .flatMap(item -> item.forms().stream())
                .mapToLong(form ->
                        form.message().weight() + 64L * form.subscriptions().size())
                .sum();
    }

    @Override
    public void write(Encoder out) {
        out.text(topic)
                .list(
                        items,
                        (item, next) ->
                                next.text(item.id()).text(item.repeatKey()).list(item.forms(), Form::write));
        out.flag(source != null);
        if (source != null) {
            source.write(out);
        }
    }

    public static Broadcast read(Decoder in) {
        return new Broadcast(
                in.text(),
                in.list(next -> new Item(next.text(), next.text(), next.list(Form::read))),
                in.flag() ? Held.read(in) : null);
    }
}
