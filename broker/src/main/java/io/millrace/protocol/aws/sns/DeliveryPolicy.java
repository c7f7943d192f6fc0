package io.millrace.protocol.aws.sns;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.protocol.aws.AwsException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How a webhook is called, and called again.
 *
 * @param maxPerSecond 0 for no limit
 */
record DeliveryPolicy(Retries retries, int maxPerSecond, String contentType) {
    static final String NAME = "DeliveryPolicy";
    static final String EFFECTIVE = "EffectiveDeliveryPolicy";

    private static final int MAX_BYTES = 4_096;
    private static final int MAX_RETRIES = 100;
    private static final int MAX_SECONDS = 3_600;
    private static final String OF_TOPIC = "http";
    private static final String NO_OVERRIDES = "disableSubscriptionOverrides";
    private static final Parts OWN = new Parts("healthyRetryPolicy", "throttlePolicy", "requestPolicy");
    private static final Parts DEFAULTS =
            new Parts("defaultHealthyRetryPolicy", "defaultThrottlePolicy", "defaultRequestPolicy");
    private static final List<String> FUNCTIONS = List.of("linear", "arithmetic", "geometric", "exponential");
    private static final Pattern CONTENT_TYPE =
            Pattern.compile("(text/(css|csv|html|plain|xml)|application/(json|xml|octet-stream"
                    + "|x-www-form-urlencoded|(atom|soap|xhtml)\\+xml))(; ?charset=(?i:UTF-8))?");
    private static final DeliveryPolicy STANDARD =
            new DeliveryPolicy(new Retries(20, 20, 3, 0, 0, 0, "linear"), 0, "text/plain; charset=UTF-8");

    /** The names of a policy's parts, which differ between a topic and a subscription. */
    private record Parts(String retries, String throttle, String request) {}

    /** Retries come in four phases: at once, at the least delay, with a growing one, and at the greatest. */
    record Retries(int minSeconds, int maxSeconds, int count, int atOnce, int atMin, int atMax, String function) {
        /** The wait before a retry, counted from 0. */
        int delayMillis(int retry) {
            int steps = count - atOnce - atMin - atMax - 1;
            int step = retry - atOnce - atMin;
            if (retry < atOnce) {
                return 0;
            }
            if (step > steps) {
                return maxSeconds * 1000;
            }
            return step <= 0 ? minSeconds * 1000 : (int) Math.round(1000 * growingSeconds(step, steps));
        }

        private double growingSeconds(int step, int steps) {
            double share = (double) step / steps;
            return switch (function) {
                case "linear" -> minSeconds + (maxSeconds - minSeconds) * share;
                case "arithmetic" -> minSeconds + (maxSeconds - minSeconds) * share * (step + 1) / (steps + 1);
                default -> minSeconds * Math.pow((double) maxSeconds / minSeconds, share);
            };
        }

        private static Retries read(JsonNode given) {
            Retries usual = STANDARD.retries;
            int minSeconds = number(given, "minDelayTarget", 1, MAX_SECONDS, usual.minSeconds);
            int count = number(given, "numRetries", 0, MAX_RETRIES, usual.count);
            Retries retries = new Retries(
                    minSeconds,
                    number(given, "maxDelayTarget", minSeconds, MAX_SECONDS, Math.max(minSeconds, usual.maxSeconds)),
                    count,
                    number(given, "numNoDelayRetries", 0, count, 0),
                    number(given, "numMinDelayRetries", 0, count, 0),
                    number(given, "numMaxDelayRetries", 0, count, 0),
                    given.path("backoffFunction").asText(usual.function).toLowerCase(Locale.ROOT));
            if (!FUNCTIONS.contains(retries.function)) {
                throw invalid("backoffFunction must be one of " + FUNCTIONS);
            }
            if (retries.atOnce + retries.atMin + retries.atMax > count) {
                throw invalid("numRetries must cover the retries of all phases");
            }
            if (IntStream.range(0, count).map(retries::delayMillis).sum() > MAX_SECONDS * 1000) {
                throw invalid("the retries may take " + MAX_SECONDS + " seconds in all");
            }
            return retries;
        }
    }

    static String checkForTopic(String text) {
        STANDARD.with(document(text).path(OF_TOPIC), DEFAULTS);
        return text;
    }

    static String checkForSubscription(String text) {
        STANDARD.with(document(text), OWN);
        return text;
    }

    static DeliveryPolicy of(TopicState topic, SubscriptionState subscription) {
        JsonNode general = documentIn(topic.labels()).path(OF_TOPIC);
        DeliveryPolicy policy = STANDARD.with(general, DEFAULTS);
        return general.path(NO_OVERRIDES).asBoolean() ? policy : policy.with(documentIn(subscription.labels()), OWN);
    }

    static String showForTopic(TopicState topic) {
        JsonNode general = documentIn(topic.labels()).path(OF_TOPIC);
        ObjectNode shown = Documents.create();
        STANDARD.with(general, DEFAULTS)
                .write(shown.putObject(OF_TOPIC), DEFAULTS)
                .put(NO_OVERRIDES, general.path(NO_OVERRIDES).asBoolean());
        return shown.toString();
    }

    String show() {
        return write(Documents.create(), OWN).toString();
    }

    /** Each part that is given replaces this one's. */
    private DeliveryPolicy with(JsonNode given, Parts parts) {
        JsonNode ownRetries = part(given, parts.retries);
        String type = part(given, parts.request).path("headerContentType").asText(contentType);
        if (!CONTENT_TYPE.matcher(type).matches()) {
            throw invalid("headerContentType cannot be " + type);
        }
        return new DeliveryPolicy(
                ownRetries.isObject() ? Retries.read(ownRetries) : retries,
                number(part(given, parts.throttle), "maxReceivesPerSecond", 1, Integer.MAX_VALUE, maxPerSecond),
                type);
    }

    private ObjectNode write(ObjectNode into, Parts parts) {
        into.putObject(parts.retries)
                .put("minDelayTarget", retries.minSeconds)
                .put("maxDelayTarget", retries.maxSeconds)
                .put("numRetries", retries.count)
                .put("numMaxDelayRetries", retries.atMax)
                .put("numNoDelayRetries", retries.atOnce)
                .put("numMinDelayRetries", retries.atMin)
                .put("backoffFunction", retries.function);
        if (maxPerSecond > 0) {
            into.putObject(parts.throttle).put("maxReceivesPerSecond", maxPerSecond);
        }
        into.putObject(parts.request).put("headerContentType", contentType);
        return into;
    }

    private static JsonNode documentIn(Map<String, String> labels) {
        return document(labels.getOrDefault(NAME, ""));
    }

    private static JsonNode document(String text) {
        return text.isEmpty() ? MissingNode.getInstance() : Documents.read(NAME, text, MAX_BYTES);
    }

    private static JsonNode part(JsonNode policy, String name) {
        if (policy.hasNonNull(name) && !policy.path(name).isObject()) {
            throw invalid(name + " must be an object");
        }
        return policy.path(name);
    }

    private static int number(JsonNode holder, String name, int min, int max, int otherwise) {
        if (!holder.hasNonNull(name)) {
            return otherwise;
        }
        // Templates often give numbers as text.
        String text = holder.path(name).asText();
        long number = text.matches("[0-9]{1,10}") ? Long.parseLong(text) : -1;
        if (number < min || number > max) {
            throw invalid(name + " must be a whole number from " + min + " to " + max);
        }
        return (int) number;
    }

    private static AwsException invalid(String reason) {
        return SnsErrors.invalid(NAME + ": " + reason);
    }
}
