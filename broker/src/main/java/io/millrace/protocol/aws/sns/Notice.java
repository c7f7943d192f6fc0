package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.aws.Attribute;
import io.millrace.message.aws.AwsMapping;
import io.millrace.message.aws.AwsProperties;
import io.millrace.message.aws.AwsText;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.Ids;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.MessageAttributes;
import io.millrace.protocol.aws.Shape;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One message for a topic.
 *
 * @param original as queues that are bound to the topic's exchange get it
 * @param text its body, as an envelope has it
 * @param textByProtocol what some subscriptions get in place of that
 * @param repeatKey empty if it has none
 */
record Notice(
        Message original,
        AwsProperties properties,
        @Nullable String subject,
        String text,
        Map<String, String> textByProtocol,
        String repeatKey) {
    static final int MAX_BYTES = 1 << 20;

    private static final Shape ATTRIBUTES = Shape.map("MessageAttributes", "MessageAttributes.entry", "Name", "Value");
    private static final String GROUP = "MessageGroupId";
    private static final String DEDUPLICATION_ID = "MessageDeduplicationId";
    private static final String DEFAULT = "default";
    private static final int MAX_SUBJECT_LENGTH = 100;

    private static final Pattern LINE = Pattern.compile("[^\\p{Cc}\\u2028\\u2029]+");

    /** Checks what a client has asked to publish. */
    static Notice read(Input input, TopicState topic, long nowMillis) {
        String message = Objects.requireNonNullElse(input.text("Message"), "");
        if (message.isEmpty()) {
            throw SnsErrors.invalid("Empty message");
        }
        if (sizeOf(input) > TopicAttributes.maxBytes(topic)) {
            throw SnsErrors.invalid("Message too long");
        }
        Map<String, String> texts = texts(input.text("MessageStructure"), message);
        AwsProperties properties = new AwsProperties(
                Ids.random(),
                nowMillis,
                attributes(input),
                group(input, topic),
                deduplicationId(input, topic, message),
                null);
        String text = texts.getOrDefault(DEFAULT, message);
        Message original = properties.toMessage(new Address(topic.name(), ""), Delay.NONE, text.getBytes(UTF_8));
        return new Notice(original, properties, subject(input), text, texts, repeatKey(topic, properties));
    }

    /** One that has reached the topic's exchange in another way. */
    static Notice of(Envelope envelope, byte[] body, TopicState topic, long nowMillis) {
        AwsProperties properties = AwsMapping.of(envelope, nowMillis, Ids::random);
        Message original = new Message(envelope.movedTo(new Address(topic.name(), "")), new Body.InMemory(body));
        String text = AwsText.isAllowed(body)
                ? new String(body, UTF_8)
                : Base64.getEncoder().encodeToString(body);
        return new Notice(original, properties, null, text, Map.of(), repeatKey(topic, properties));
    }

    /** As AWS counts it, without the attributes if these are wrong. */
    static long sizeOf(Input input) {
        long size = Objects.requireNonNullElse(input.text("Message"), "").getBytes(UTF_8).length;
        try {
            return size + MessageAttributes.size(attributes(input));
        } catch (AwsException reportedByRead) {
            return size;
        }
    }

    private static SortedMap<String, Attribute> attributes(Input input) {
        try {
            return MessageAttributes.read(input, ATTRIBUTES);
        } catch (AwsException e) {
            throw new AwsException(400, "ParameterValueInvalid", e.text());
        }
    }

    private static Map<String, String> texts(@Nullable String structure, String message) {
        if (structure == null || structure.isEmpty()) {
            return Map.of();
        }
        if (!structure.equals("json")) {
            throw AwsException.invalidValue("MessageStructure must be 'json' if provided");
        }
        JsonNode given = Documents.tryRead(message);
        if (!given.isObject()) {
            throw AwsException.invalidValue("Message is not valid JSON.");
        }
        Map<String, String> texts = new HashMap<>();
        for (String key : List.of(DEFAULT, Endpoint.SQS, "http", "https")) {
            if (given.path(key).isTextual()) {
                texts.put(key, given.path(key).asText());
            }
        }
        if (!texts.containsKey(DEFAULT)) {
            throw texts.containsKey(Endpoint.SQS)
                    ? SnsErrors.invalid("Message Structure - No default entry in JSON message body")
                    : AwsException.invalidValue("Message does not contain sqs or default keys.");
        }
        return texts;
    }

    private static @Nullable String subject(Input input) {
        String subject = input.text("Subject");
        if (subject != null
                && (subject.codePointCount(0, subject.length()) > MAX_SUBJECT_LENGTH
                        || !LINE.matcher(subject).matches())) {
            throw SnsErrors.invalid("Subject", "it must be one line of 1 to " + MAX_SUBJECT_LENGTH + " characters");
        }
        return subject;
    }

    private static @Nullable String group(Input input, TopicState topic) {
        String group = token(input, GROUP);
        if (group == null && TopicAttributes.isFifo(topic)) {
            throw SnsErrors.invalid("The MessageGroupId parameter is required for FIFO topics");
        }
        return group;
    }

    private static @Nullable String deduplicationId(Input input, TopicState topic, String message) {
        String given = token(input, DEDUPLICATION_ID);
        boolean isFifo = TopicAttributes.isFifo(topic);
        if (given != null && !isFifo) {
            throw SnsErrors.invalid(
                    DEDUPLICATION_ID,
                    "The request includes MessageDeduplicationId parameter that is not valid for this topic type");
        }
        if (given != null || !isFifo) {
            return given;
        }
        if (!TopicAttributes.deduplicatesByContent(topic)) {
            throw SnsErrors.invalid(
                    "The topic should either have ContentBasedDeduplication enabled or MessageDeduplicationId provided explicitly");
        }
        return Ids.ofContent(message.getBytes(UTF_8));
    }

    private static @Nullable String token(Input input, String name) {
        String token = input.text(name);
        if (token != null && !Ids.isToken(token)) {
            throw SnsErrors.invalid(name, "it must be 1 to 128 ASCII letters, digits and marks of punctuation");
        }
        return token;
    }

    private static String repeatKey(TopicState topic, AwsProperties properties) {
        String id = properties.deduplicationId();
        if (id == null) {
            return "";
        }
        return TopicAttributes.deduplicatesByGroup(topic) ? properties.group() + " " + id : id;
    }
}
