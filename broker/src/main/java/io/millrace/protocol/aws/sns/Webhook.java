package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.effect.Effect;
import io.millrace.message.aws.AwsMapping;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Ids;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the URL of one subscription, which the operator has allowed. Only the courier's thread uses it. */
final class Webhook {
    private static final Logger LOG = LoggerFactory.getLogger(Webhook.class);
    private static final long WARNING_PAUSE_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int NO_STATUS = 0;

    /** What becomes of a message. Only one that is returned has a delay. */
    record Verdict(Outcome outcome, int delayMillis) {}

    private final Courier courier;
    private final HttpClient http;
    private final Duration timeout;
    private final String subscriptionId;
    private final String topicArn;
    private final String subscriptionArn;
    private final URI url;
    private long nextCallNanos = System.nanoTime();
    private long nextWarningNanos = System.nanoTime();
    private boolean isClosed;

    Webhook(Courier courier, AwsSettings settings, HttpClient http, String topic, SubscriptionState subscription) {
        this.courier = courier;
        this.http = http;
        this.timeout = settings.webhooks().timeout();
        this.subscriptionId = subscription.id();
        this.topicArn = Arns.of(settings, topic);
        this.subscriptionArn = Arns.of(settings, topic, subscription.id());
        this.url = URI.create(subscription.endpoint());
    }

    String subscriptionId() {
        return subscriptionId;
    }

    /** Makes one attempt, as soon as the policy's rate allows. */
    void call(Effect.Delivery delivery, byte[] body, DeliveryPolicy policy, Consumer<Verdict> then) {
        HttpRequest request = request(delivery, body, policy);
        long nowNanos = System.nanoTime();
        long waitNanos = Math.max(0, nextCallNanos - nowNanos);
        nextCallNanos = nowNanos
                + waitNanos
                + (policy.maxPerSecond() == 0 ? 0 : TimeUnit.SECONDS.toNanos(1) / policy.maxPerSecond());
        var unused = courier.after(waitNanos, () -> {
            if (isClosed) {
                then.accept(new Verdict(Outcome.RESTORE, 0));
            } else {
                send(request, (status, what) -> then.accept(judge(delivery, policy, status, what)));
            }
        });
    }

    /** The calls that wait for their turn are not made. */
    void close() {
        isClosed = true;
    }

    private void send(HttpRequest request, BiConsumer<Integer, String> then) {
        CompletableFuture<HttpResponse<Void>> exchange =
                http.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        // The client's own time-out ends with the headers, and would let a body go on for ever.
        ScheduledFuture<?> limit = courier.after(timeout.toNanos(), () -> exchange.cancel(true));
        var unused = exchange.whenComplete((response, failure) -> courier.soon(() -> {
            limit.cancel(false);
            if (response != null) {
                then.accept(response.statusCode(), "status " + response.statusCode());
            } else {
                Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
                then.accept(
                        NO_STATUS,
                        cause instanceof CancellationException
                                ? "no answer in time"
                                : cause.getClass().getSimpleName());
            }
        }));
    }

    private Verdict judge(Effect.Delivery delivery, DeliveryPolicy policy, int status, String what) {
        if (status / 100 == 2) {
            return new Verdict(Outcome.ACCEPT, 0);
        }
        boolean mayPass = status == NO_STATUS || status == TOO_MANY_REQUESTS || status / 100 == 5;
        if (mayPass && delivery.deliveryCount() < policy.retries().count()) {
            return new Verdict(Outcome.RETURN, policy.retries().delayMillis(delivery.deliveryCount()));
        }
        if (System.nanoTime() - nextWarningNanos >= 0) {
            nextWarningNanos = System.nanoTime() + WARNING_PAUSE_NANOS;
            LOG.warn(
                    "Gave up on a message for {} at {}, at attempt {}: {}",
                    subscriptionArn,
                    url.getHost(),
                    delivery.deliveryCount() + 1L,
                    what);
        }
        // A token is for the endpoint alone, and so never becomes a dead letter.
        return new Verdict(kindOf(delivery).equals(Payloads.CONFIRMATION) ? Outcome.ACCEPT : Outcome.REJECT, 0);
    }

    private HttpRequest request(Effect.Delivery delivery, byte[] body, DeliveryPolicy policy) {
        UUID id = AwsMapping.of(delivery.message().envelope(), 0, Ids::random).id();
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .header("Content-Type", policy.contentType())
                .header("User-Agent", "Millrace")
                .header("x-amz-sns-message-id", id.toString())
                .header("x-amz-sns-topic-arn", topicArn);
        String kind = kindOf(delivery);
        if (kind.equals(Payloads.CONFIRMATION)) {
            request.header("x-amz-sns-message-type", kind);
        } else {
            request.header("x-amz-sns-message-type", Payloads.NOTIFICATION)
                    .header("x-amz-sns-subscription-arn", subscriptionArn);
            if (!kind.equals(Payloads.NOTIFICATION)) {
                request.header("x-amz-sns-rawdelivery", "true");
            }
        }
        if (url.getUserInfo() != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(url.getUserInfo().getBytes(UTF_8)));
        }
        return request.build();
    }

    private static String kindOf(Effect.Delivery delivery) {
        return delivery.message().envelope().address().key();
    }
}
