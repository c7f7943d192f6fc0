package io.millrace.protocol.aws.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.message.Delay;
import io.millrace.message.aws.Attribute;
import io.millrace.message.aws.AwsMapping;
import io.millrace.message.aws.AwsProperties;
import io.millrace.message.aws.AwsText;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.Ids;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.MessageAttributes;
import io.millrace.protocol.aws.Shape;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A message that a client has asked to send, checked. */
record Draft(AwsProperties properties, Delay delay, byte[] body) {
    static final int MAX_BYTES = 1 << 20;
    static final int MAX_DELAY_SECONDS = 900;
    static final Shape ATTRIBUTES = Shape.map("MessageAttributes", "MessageAttribute", "Name", "Value");

    private static final Shape SYSTEM_ATTRIBUTES =
            Shape.map("MessageSystemAttributes", "MessageSystemAttribute", "Name", "Value");
    private static final String GROUP = "MessageGroupId";
    private static final String DEDUPLICATION_ID = "MessageDeduplicationId";
    private static final int MAX_ATTRIBUTES = 10;
    private static final int MAX_TRACE_BYTES = 4_096;

    /** What a FIFO queue needs of every message. Its lack fails a whole batch. */
    static void requireIds(Input input, SqsQueue queue) {
        if (queue.isFifo() && input.text(GROUP) == null) {
            throw AwsException.missing(GROUP);
        }
        if (queue.isFifo() && !queue.deduplicatesByContent() && input.text(DEDUPLICATION_ID) == null) {
            throw AwsException.invalidValue("The queue should either have ContentBasedDeduplication enabled or"
                    + " MessageDeduplicationId provided explicitly");
        }
    }

    static Draft read(Input input, SqsQueue queue, long nowMillis) {
        byte[] body = body(input);
        SortedMap<String, Attribute> attributes = MessageAttributes.read(input, ATTRIBUTES);
        if (attributes.size() > MAX_ATTRIBUTES) {
            throw AwsException.invalidValue("Number of message attributes [" + attributes.size()
                    + "] exceeds the allowed maximum [" + MAX_ATTRIBUTES + "].");
        }
        AwsProperties properties = new AwsProperties(
                Ids.random(),
                nowMillis,
                attributes,
                token(input, GROUP),
                deduplicationId(input, queue, body),
                trace(input));
        Draft draft = new Draft(properties, delay(input, queue), body);
        if (draft.size() > queue.maxMessageBytes()) {
            throw AwsException.invalidValue("One or more parameters are invalid. Reason: Message must be shorter than "
                    + queue.maxMessageBytes() + " bytes.");
        }
        return draft;
    }

    /** An optional id, of the kind that FIFO queues use. */
    static @Nullable String token(Input input, String name) {
        String token = input.text(name);
        if (token != null && !Ids.isToken(token)) {
            throw AwsException.invalidValue(
                    name,
                    token,
                    name + " can only include alphanumeric and punctuation characters. 1 to 128 in length.");
        }
        return token;
    }

    /** As AWS counts it. */
    int size() {
        return body.length + MessageAttributes.size(properties.attributes());
    }

    SortedMap<String, Attribute> systemAttributes() {
        String trace = properties.trace();
        return trace == null
                ? Collections.emptySortedMap()
                : new TreeMap<>(Map.of(AwsMapping.TRACE, Attribute.of(Attribute.STRING, trace)));
    }

    private static byte[] body(Input input) {
        String body = input.required("MessageBody");
        if (!AwsText.isAllowed(body)) {
            throw new AwsException(
                    400,
                    "InvalidMessageContents",
                    "Invalid characters found. Valid unicode characters are #x9 | #xA | #xD | #x20 to #xD7FF"
                            + " | #xE000 to #xFFFD | #x10000 to #x10FFFF");
        }
        return body.getBytes(UTF_8);
    }

    private static Delay delay(Input input, SqsQueue queue) {
        int seconds = Numbers.within(input, "DelaySeconds", 0, MAX_DELAY_SECONDS, -1);
        if (queue.isFifo() && seconds > 0) {
            throw SqsErrors.notForThisQueueType("DelaySeconds", seconds);
        }
        return seconds < 0 || queue.isFifo() ? Delay.NONE : Delay.after(seconds * 1000L);
    }

    private static @Nullable String deduplicationId(Input input, SqsQueue queue, byte[] body) {
        String given = token(input, DEDUPLICATION_ID);
        if (given != null && !queue.dropsRepeats()) {
            throw SqsErrors.notForThisQueueType(DEDUPLICATION_ID, given);
        }
        return given == null && queue.deduplicatesByContent() ? Ids.ofContent(body) : given;
    }

    private static @Nullable String trace(Input input) {
        String trace = null;
        for (Map.Entry<String, Input> entry :
                input.structureMap(SYSTEM_ATTRIBUTES).entrySet()) {
            Attribute value = MessageAttributes.readValue(entry.getKey(), entry.getValue());
            if (!entry.getKey().equals(AwsMapping.TRACE)
                    || !value.type().equals(Attribute.STRING)
                    || value.value().length > MAX_TRACE_BYTES) {
                throw AwsException.invalidValue("The only message system attribute is " + AwsMapping.TRACE
                        + ", a String of up to " + MAX_TRACE_BYTES + " bytes.");
            }
            trace = value.text();
        }
        return trace;
    }
}
