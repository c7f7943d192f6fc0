package io.millrace.protocol.aws.sns;

import io.millrace.engine.command.access.Right;
import io.millrace.engine.command.topic.AddSubscription;
import io.millrace.engine.command.topic.ChangeSubscription;
import io.millrace.engine.command.topic.Relabelling;
import io.millrace.engine.command.topic.RemoveSubscription;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Result;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Starts, confirms and ends subscriptions. */
final class Subscribing {
    private static final int MAX_SUBSCRIPTIONS = 10_000;
    private static final int PENDING_MILLIS = (int) TimeUnit.DAYS.toMillis(2);
    private static final int TOKEN_BYTES = 32;

    private final SecureRandom random = new SecureRandom();

    CompletableFuture<Result> subscribe(AwsRequest request) {
        Endpoint endpoint = Endpoint.read(request);
        return Arns.topic(request, Arns.TOPIC).thenCompose(topic -> {
            requireSuited(topic, endpoint);
            SubscriptionState present = topic.subscriptions().values().stream()
                    .filter(each -> each.endpoint().equals(endpoint.text()))
                    .findFirst()
                    .orElse(null);
            return request.compute(() -> SubscriptionAttributes.check(
                            request,
                            topic,
                            present,
                            request.input().textMap(TopicAttributes.MAP),
                            endpoint.isWebhook()))
                    .thenCompose(attributes -> add(
                            request,
                            topic,
                            present != null ? present : draft(request, endpoint, attributes),
                            attributes));
        });
    }

    static CompletableFuture<Result> confirm(AwsRequest request) {
        String token = SnsErrors.required(request.input(), "Token");
        return Arns.topic(request, Arns.TOPIC).thenCompose(topic -> {
            String id = Confirmations.require(topic, token).id();
            return request.caller()
                    .call(new ChangeSubscription(topic.name(), id, Relabelling.NONE, null, true))
                    .thenApply(
                            done -> out -> out.text(Arns.SUBSCRIPTION, Arns.of(request.settings(), topic.name(), id)));
        });
    }

    static CompletableFuture<Result> unsubscribe(AwsRequest request) {
        Arns.SubscriptionRef ref = Arns.subscription(request);
        return Arns.find(request, ref.topic())
                .thenCompose(topic -> {
                    topic.map(found -> found.subscriptions().get(ref.id()))
                            .ifPresent(found -> requireControl(request, found));
                    return request.caller().call(new RemoveSubscription(ref.topic(), ref.id()));
                })
                .thenApply(done -> Result.NONE);
    }

    /** As with a binding, what feeds a queue is for those who may write to it, and not for every reader of the topic. */
    static void requireControl(AwsRequest request, SubscriptionState subscription) {
        if (!subscription.hasMailbox()) {
            request.caller().link().rights().require(Right.WRITE, "queue", subscription.queue());
        }
    }

    private static void requireSuited(TopicState topic, Endpoint endpoint) {
        if (endpoint.isWebhook() && isRestricted(topic)) {
            throw SnsErrors.invalid("Invalid protocol type: " + endpoint.protocol()
                    + ". A FIFO topic, and one for messages above 256 KiB, serves only SQS");
        }
        if (endpoint.queue().endsWith(Arns.FIFO_SUFFIX) && !TopicAttributes.isFifo(topic)) {
            throw SnsErrors.invalid("Endpoint", "FIFO SQS Queues can not be subscribed to standard SNS topics");
        }
    }

    private static boolean isRestricted(TopicState topic) {
        return TopicAttributes.isFifo(topic) || TopicAttributes.maxBytes(topic) > TopicAttributes.USUAL_MAX_BYTES;
    }

    private SubscriptionState draft(AwsRequest request, Endpoint endpoint, Map<String, String> attributes) {
        NavigableMap<String, String> labels = new TreeMap<>(attributes);
        labels.values().removeIf(String::isEmpty);
        labels.put(SubscriptionAttributes.PROTOCOL, endpoint.protocol());
        labels.put(SubscriptionAttributes.ORIGIN, request.origin());
        if (endpoint.isWebhook()) {
            byte[] token = new byte[TOKEN_BYTES];
            random.nextBytes(token);
            labels.put(SubscriptionAttributes.TOKEN, HexFormat.of().formatHex(token));
        }
        String deadLetterQueue = SubscriptionAttributes.deadLetterQueue(
                request.settings(), attributes.getOrDefault(SubscriptionAttributes.REDRIVE, ""));
        return new SubscriptionState(
                UUID.randomUUID().toString(),
                endpoint.text(),
                endpoint.queue(),
                deadLetterQueue,
                endpoint.isWebhook(),
                labels);
    }

    /** Asking again for one that is pending sends its token again. */
    private static CompletableFuture<Result> add(
            AwsRequest request, TopicState topic, SubscriptionState wanted, Map<String, String> attributes) {
        AddSubscription call = new AddSubscription(
                topic.name(),
                wanted,
                isRestricted(topic) ? TopicAttributes.FEW_SUBSCRIPTIONS : MAX_SUBSCRIPTIONS,
                PENDING_MILLIS,
                wanted.isPending()
                        ? new Payloads(request.settings(), topic).confirmation(wanted, request.nowMillis())
                        : null);
        return request.caller().call(call).thenApply(subscription -> {
            attributes.forEach((name, value) -> {
                if (!subscription.labels().getOrDefault(name, "").equals(value)) {
                    throw SnsErrors.invalid("Attributes", "Subscription already exists with different attributes");
                }
            });
            String arn = subscription.isPending() && !request.input().flag("ReturnSubscriptionArn")
                    ? "pending confirmation"
                    : Arns.of(request.settings(), topic.name(), subscription.id());
            return out -> out.text(Arns.SUBSCRIPTION, arn);
        });
    }
}
