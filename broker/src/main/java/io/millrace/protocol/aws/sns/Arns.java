package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.topic.TopicState;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.AwsSettings;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of topics, subscriptions and queues, and the look-up of what they name. */
final class Arns {
    static final String TOPIC = "TopicArn";
    static final String SUBSCRIPTION = "SubscriptionArn";
    static final String FIFO_SUFFIX = ".fifo";

    private static final int MAX_NAME_LENGTH = 255;
    private static final int TOPIC_ELEMENTS = 6;
    private static final Pattern TOPIC_NAME = Pattern.compile("[A-Za-z0-9_-]+(\\.fifo)?");

    /** A subscription as its ARN names it. It need not exist. */
    record SubscriptionRef(String topic, String id) {}

    private Arns() {}

    /** Whether AWS would allow it. An exchange that another protocol has made may have any name. */
    static boolean isTopicName(String name) {
        return name.length() <= MAX_NAME_LENGTH && TOPIC_NAME.matcher(name).matches();
    }

    static String of(AwsSettings settings, String topic) {
        return settings.arn(Sns.NAME, topic);
    }

    static String of(AwsSettings settings, String topic, String subscription) {
        return of(settings, topic) + ":" + subscription;
    }

    static String topicName(AwsRequest request, String parameter) {
        String name = resource(request, parameter, TOPIC_ELEMENTS);
        if (name == null || !isTopicName(name)) {
            throw SnsErrors.noTopic();
        }
        return name;
    }

    /** The topic as it is after all that was confirmed before now, on any node. */
    static CompletableFuture<TopicState> topic(AwsRequest request, String parameter) {
        String name = topicName(request, parameter);
        return find(request, name).thenApply(topic -> topic.orElseThrow(SnsErrors::noTopic));
    }

    static CompletableFuture<Optional<TopicState>> find(AwsRequest request, String name) {
        return request.caller()
                .queryCurrent(host -> Optional.ofNullable(host.topics().find(name)));
    }

    static SubscriptionRef subscription(AwsRequest request) {
        String resource = resource(request, SUBSCRIPTION, TOPIC_ELEMENTS + 1);
        if (resource == null) {
            throw SnsErrors.noSubscription();
        }
        int colon = resource.indexOf(':');
        return new SubscriptionRef(resource.substring(0, colon), resource.substring(colon + 1));
    }

    /** The queue that an ARN names. The broker's own queues are out of bounds, or a topic could feed itself. */
    static String queueName(AwsSettings settings, String parameter, String arn) {
        String name = settings.resourceOf("sqs", arn);
        if (name == null
                || name.isEmpty()
                || name.startsWith("amq.")
                || name.getBytes(UTF_8).length > MAX_NAME_LENGTH) {
            throw SnsErrors.invalid(
                    parameter, "it must be the ARN of a queue on this server, " + settings.arn("sqs", "NAME"));
        }
        return name;
    }

    /** Null if it is of another service, region or account. */
    private static @Nullable String resource(AwsRequest request, String parameter, int elements) {
        String arn = SnsErrors.required(request.input(), parameter);
        long found = 1 + arn.chars().filter(character -> character == ':').count();
        if (found < elements) {
            throw SnsErrors.invalid(parameter, "An ARN must have at least " + elements + " elements, not " + found);
        }
        return request.settings().resourceOf(Sns.NAME, arn);
    }
}
