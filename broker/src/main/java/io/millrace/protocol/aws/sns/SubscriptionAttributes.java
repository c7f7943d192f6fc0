package io.millrace.protocol.aws.sns;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.topic.ChangeSubscription;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Result;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Checks, shows and sets a subscription's attributes, which are its labels of the same names. */
final class SubscriptionAttributes {
    static final String PROTOCOL = "Protocol";
    static final String REDRIVE = "RedrivePolicy";

    /** How its creator reached this server, for the URLs in its messages. */
    static final String ORIGIN = "origin";

    static final String TOKEN = "token";

    private static final String RAW = "RawMessageDelivery";
    private static final String SCOPE = "FilterPolicyScope";
    private static final String ON_BODY = "MessageBody";
    private static final String ON_ATTRIBUTES = "MessageAttributes";
    private static final int MAX_FILTERS = 200;
    private static final int MAX_REDRIVE_BYTES = 1_024;

    private SubscriptionAttributes() {}

    static String protocol(SubscriptionState subscription) {
        return subscription.labels().getOrDefault(PROTOCOL, "");
    }

    static String origin(SubscriptionState subscription) {
        return subscription.labels().getOrDefault(ORIGIN, "");
    }

    static String token(SubscriptionState subscription) {
        return subscription.labels().getOrDefault(TOKEN, "");
    }

    static boolean isRaw(SubscriptionState subscription) {
        return subscription.labels().containsKey(RAW);
    }

    static @Nullable String filter(SubscriptionState subscription) {
        return subscription.labels().get(FilterPolicy.NAME);
    }

    static boolean filtersBody(SubscriptionState subscription) {
        return subscription.labels().containsKey(SCOPE);
    }

    static CompletableFuture<Result> get(AwsRequest request) {
        return with(request, (topic, subscription) -> {
            Map<String, String> shown = show(request.settings(), topic, subscription);
            return CompletableFuture.completedFuture(out -> out.textMap(TopicAttributes.MAP, shown));
        });
    }

    static CompletableFuture<Result> set(AwsRequest request) {
        String name = SnsErrors.required(request.input(), "AttributeName");
        Map<String, String> given =
                Map.of(name, Objects.requireNonNullElse(request.input().text("AttributeValue"), ""));
        return with(request, (topic, subscription) -> {
            Subscribing.requireControl(request, subscription);
            return request.compute(
                            () -> requireNonNull(check(request, topic, subscription, given, subscription.hasMailbox())
                                    .get(name)))
                    .thenCompose(value -> request.caller()
                            .call(new ChangeSubscription(
                                    topic.name(),
                                    subscription.id(),
                                    TopicAttributes.change(name, value),
                                    name.equals(REDRIVE) ? deadLetterQueue(request.settings(), value) : null,
                                    false)))
                    .thenApply(done -> Result.NONE);
        });
    }

    /**
     * Returns the values to keep, each empty for the default. It compiles a filter, which may take a while.
     *
     * @param present null for a new subscription
     */
    static Map<String, String> check(
            AwsRequest request,
            TopicState topic,
            @Nullable SubscriptionState present,
            Map<String, String> given,
            boolean isWebhook) {
        Map<String, String> kept = new TreeMap<>();
        given.forEach((name, value) -> kept.put(name, check(request.settings(), name, value, isWebhook)));
        Map<String, String> after = new HashMap<>(present == null ? Map.of() : present.labels());
        after.putAll(kept);

        String filter = after.getOrDefault(FilterPolicy.NAME, "");
        if (!filter.isEmpty()) {
            FilterPolicy.check(filter, ON_BODY.equals(after.get(SCOPE)));
            boolean isNew = present == null || filter(present) == null;
            if (isNew
                    && topic.subscriptions().values().stream()
                                    .filter(each -> filter(each) != null)
                                    .count()
                            >= MAX_FILTERS) {
                throw new AwsException(
                        403, "FilterPolicyLimitExceeded", "A topic may have " + MAX_FILTERS + " filter policies");
            }
        }
        return kept;
    }

    /** The queue that a redrive policy names. Both may be empty. */
    static String deadLetterQueue(AwsSettings settings, String policy) {
        return policy.isEmpty()
                ? ""
                : Arns.queueName(
                        settings,
                        REDRIVE + ": deadLetterTargetArn",
                        Documents.read(REDRIVE, policy, MAX_REDRIVE_BYTES)
                                .path("deadLetterTargetArn")
                                .asText());
    }

    private static String check(AwsSettings settings, String name, String value, boolean isWebhook) {
        return switch (name) {
            case RAW -> TopicAttributes.flag(name, value) ? "true" : "";
            case SCOPE ->
                TopicAttributes.oneOf(name, value, ON_BODY, ON_ATTRIBUTES).equals(ON_BODY) ? ON_BODY : "";
            case FilterPolicy.NAME ->
                value.isEmpty() || FilterPolicy.read(value).isEmpty() ? "" : value;
            case REDRIVE -> deadLetterQueue(settings, value).isEmpty() ? "" : value;
            case DeliveryPolicy.NAME -> {
                if (!isWebhook && !value.isEmpty()) {
                    throw SnsErrors.invalid(name, "it applies only to HTTP and HTTPS");
                }
                yield DeliveryPolicy.checkForSubscription(value);
            }
            case "ReplayPolicy" -> TopicAttributes.none(name, value, "archiving");
            case "SubscriptionRoleArn" -> TopicAttributes.none(name, value, "Firehose");
            default -> throw SnsErrors.invalid("AttributeName", "there is no attribute " + name + " that can be set");
        };
    }

    private static Map<String, String> show(AwsSettings settings, TopicState topic, SubscriptionState subscription) {
        Map<String, String> shown = new TreeMap<>(subscription.labels());
        shown.remove(ORIGIN);
        shown.remove(TOKEN);
        shown.putIfAbsent(RAW, "false");
        if (filter(subscription) != null) {
            shown.putIfAbsent(SCOPE, ON_ATTRIBUTES);
        }
        if (subscription.hasMailbox()) {
            shown.put(
                    DeliveryPolicy.EFFECTIVE,
                    DeliveryPolicy.of(topic, subscription).show());
        }
        shown.put(Arns.SUBSCRIPTION, Arns.of(settings, topic.name(), subscription.id()));
        shown.put(Arns.TOPIC, Arns.of(settings, topic.name()));
        shown.put("Owner", settings.account());
        shown.put("Endpoint", Endpoint.shown(subscription));
        shown.put("PendingConfirmation", String.valueOf(subscription.isPending()));
        shown.put("ConfirmationWasAuthenticated", String.valueOf(!subscription.hasMailbox()));
        return shown;
    }

    private static CompletableFuture<Result> with(
            AwsRequest request, BiFunction<TopicState, SubscriptionState, CompletableFuture<Result>> action) {
        Arns.SubscriptionRef ref = Arns.subscription(request);
        return Arns.find(request, ref.topic()).thenCompose(found -> {
            TopicState topic = found.orElseThrow(SnsErrors::noSubscription);
            SubscriptionState subscription = topic.subscriptions().get(ref.id());
            if (subscription == null) {
                throw SnsErrors.noSubscription();
            }
            return action.apply(topic, subscription);
        });
    }
}
