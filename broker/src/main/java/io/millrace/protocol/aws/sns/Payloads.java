package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.message.aws.AwsProperties;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Ids;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collections;
import java.util.Locale;

/** Words one topic's messages as its subscribers get them. A message's routing key tells a webhook which kind it is. */
final class Payloads {
    static final String NOTIFICATION = "Notification";
    static final String CONFIRMATION = "SubscriptionConfirmation";

    private static final String NUMBERED = "{\"Type\":\"" + NOTIFICATION + "\",\"SequenceNumber\":\"";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final AwsSettings settings;
    private final TopicState topic;
    private final String arn;

    Payloads(AwsSettings settings, TopicState topic) {
        this.settings = settings;
        this.topic = topic;
        this.arn = Arns.of(settings, topic.name());
    }

    /** Where the engine writes a message's number into its envelope. */
    int numberAt() {
        return TopicAttributes.isFifo(topic) ? NUMBERED.length() : Broadcast.Form.NO_NUMBER;
    }

    Message confirmation(SubscriptionState subscription, long nowMillis) {
        AwsProperties properties =
                new AwsProperties(Ids.random(), nowMillis, Collections.emptySortedMap(), null, null, null);
        String token = SubscriptionAttributes.token(subscription);
        ObjectNode json = Documents.create()
                .put("Type", CONFIRMATION)
                .put("Token", token)
                .put(
                        "Message",
                        "You have chosen to subscribe to the topic " + arn
                                + ".\nTo confirm the subscription, visit the SubscribeURL included in this message.")
                .put(
                        "SubscribeURL",
                        SubscriptionAttributes.origin(subscription) + "/?Action=ConfirmSubscription&TopicArn=" + arn
                                + "&Token=" + token);
        return properties.toMessage(
                new Address(topic.name(), CONFIRMATION), Delay.NONE, finish(json, properties, subscription));
    }

    /**
     * A notice in its envelope.
     *
     * @param isShared other subscriptions get the same bytes, which therefore cannot name this one
     */
    Message enveloped(Notice notice, String text, SubscriptionState subscription, boolean isShared) {
        AwsProperties sent = notice.properties();
        ObjectNode json = Documents.create().put("Type", NOTIFICATION);
        if (TopicAttributes.isFifo(topic)) {
            json.put("SequenceNumber", Broadcast.Form.digitsOf(0));
        }
        if (notice.subject() != null) {
            json.put("Subject", notice.subject());
        }
        json.put("Message", text)
                .put(
                        "UnsubscribeURL",
                        SubscriptionAttributes.origin(subscription) + "/?Action=Unsubscribe&SubscriptionArn="
                                + (isShared ? arn : Arns.of(settings, topic.name(), subscription.id())));
        sent.attributes()
                .forEach((name, attribute) -> json.withObjectProperty("MessageAttributes")
                        .putObject(name)
                        .put("Type", attribute.type())
                        .put(
                                "Value",
                                attribute.isBinary()
                                        ? Base64.getEncoder().encodeToString(attribute.value())
                                        : attribute.text()));

        AwsProperties outer = new AwsProperties(
                sent.id(),
                sent.sentMillis(),
                Collections.emptySortedMap(),
                sent.group(),
                sent.deduplicationId(),
                sent.trace());
        // Its deaths stay with it, or a queue could dead-letter it to its own topic for ever.
        Envelope envelope = new Envelope(
                Format.AWS,
                new Address(topic.name(), NOTIFICATION),
                0,
                Envelope.NO_TTL,
                Delay.NONE,
                notice.original().envelope().deaths(),
                Fields.EMPTY,
                outer.encode());
        return new Message(envelope, new Body.InMemory(finish(json, sent, subscription)));
    }

    private byte[] finish(ObjectNode json, AwsProperties properties, SubscriptionState subscription) {
        json.put("MessageId", properties.id().toString())
                .put("TopicArn", arn)
                .put("Timestamp", TIME.format(Instant.ofEpochMilli(properties.sentMillis())));
        if (!TopicAttributes.isFifo(topic)) {
            // Parsers insist on these. Verifiers trust only AWS's certificates, so a real signature would pass none.
            json.put("SignatureVersion", TopicAttributes.signatureVersion(topic))
                    .put("Signature", "unsigned")
                    .put("SigningCertURL", SubscriptionAttributes.origin(subscription) + "/unsigned.pem");
        }
        // JSON allows these two characters as they are, but SQS does not.
        return json.toString()
                .replace("\uFFFE", "\\uFFFE")
                .replace("\uFFFF", "\\uFFFF")
                .getBytes(UTF_8);
    }
}
