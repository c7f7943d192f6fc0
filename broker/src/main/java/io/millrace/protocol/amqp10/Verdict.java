package io.millrace.protocol.amqp10;

import io.millrace.engine.command.Outcome;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp10.TypeWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/**
 * What a receiver's outcome means for a lease.
 *
 * @param notes headers for the message to carry from now on
 * @param error why the receiver could not deal with it, or empty
 */
record Verdict(Outcome outcome, Fields notes, String error) {
    static final Verdict ACCEPT = new Verdict(Outcome.ACCEPT, Fields.EMPTY, "");
    static final Verdict RELEASE = new Verdict(Outcome.RELEASE, Fields.EMPTY, "");
    static final Verdict RETURN = new Verdict(Outcome.RETURN, Fields.EMPTY, "");

    /** What the engine is given of a receiver's notes. */
    private static final int MAX_NOTE_BYTES = 4_096;

    /** Null for a state that is no outcome. */
    static @Nullable Verdict of(@Nullable Object state, Conversation conversation) {
        if (state instanceof Accepted) {
            return ACCEPT;
        }
        if (state instanceof Released) {
            return RELEASE;
        }
        if (state instanceof Modified modified) {
            // Service Bus's clients abandon a message without saying that it failed, and defer one as undeliverable.
            Outcome outcome = conversation.isServiceBus()
                    ? Outcome.RETURN
                    : modified.isUndeliverableHere()
                            ? Outcome.REJECT
                            : modified.isDeliveryFailed() ? Outcome.RETURN : Outcome.RELEASE;
            return new Verdict(outcome, notes(modified.getMessageAnnotations(), conversation.codec()), "");
        }
        return state instanceof Rejected rejected ? rejection(rejected.getError(), conversation.codec()) : null;
    }

    private static Verdict rejection(@Nullable ErrorCondition error, Codec codec) {
        if (error == null) {
            return new Verdict(Outcome.REJECT, Fields.EMPTY, "");
        }
        boolean isServiceBus = ServiceBus.DEAD_LETTER.equals(error.getCondition());
        Fields notes = isServiceBus ? notes(error.getInfo(), codec) : Fields.EMPTY;
        Stream<Object> words = isServiceBus
                ? Stream.concat(
                        Stream.ofNullable(notes.get("DeadLetterReason")),
                        Stream.ofNullable(notes.get("DeadLetterErrorDescription")))
                : Stream.concat(Stream.ofNullable(error.getCondition()), Stream.ofNullable(error.getDescription()));
        return new Verdict(Outcome.REJECT, notes, words.map(Object::toString).collect(Collectors.joining(": ")));
    }

    /** One disposition may stand for very many messages, so long texts are cut, and notes that are still too large left out. */
    private static Fields notes(@Nullable Map<?, ?> given, Codec codec) {
        Map<String, Value> kept = new LinkedHashMap<>();
        int room = MAX_NOTE_BYTES;
        for (Map.Entry<String, Value> note : codec.toFields(given).entries().entrySet()) {
            String text =
                    note.getValue().type() == Value.Type.TEXT ? note.getValue().toString() : "";
            Value value = text.length() > MAX_NOTE_BYTES / 4
                    ? Value.of(text.substring(0, MAX_NOTE_BYTES / 4))
                    : note.getValue();
            int size = note.getKey().length() + new TypeWriter(16).value(value).toArray().length;
            if (size <= room) {
                kept.put(note.getKey(), value);
                room -= size;
            }
        }
        return kept.isEmpty() ? Fields.EMPTY : new Fields(kept);
    }
}
