package io.millrace.protocol.aws.sns;

import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.AwsSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;

/**
 * The destination that a client has asked for, checked.
 *
 * @param queue empty for a webhook
 */
record Endpoint(String protocol, String text, String queue) {
    static final String SQS = "sqs";

    private static final String PARAMETER = "Endpoint";
    private static final int MAX_URL_LENGTH = 2_048;
    private static final int MAX_PORT = 65_535;
    private static final Map<String, String> UNSUPPORTED = Map.of(
            "email",
            "e-mail",
            "email-json",
            "e-mail",
            "sms",
            "SMS",
            "lambda",
            "Lambda",
            "application",
            "mobile push",
            "firehose",
            "Firehose");

    static Endpoint read(AwsRequest request) {
        String protocol = SnsErrors.required(request.input(), "Protocol").toLowerCase(Locale.ROOT);
        String feature = UNSUPPORTED.get(protocol);
        if (feature != null) {
            throw SnsErrors.unsupported("Protocol", feature);
        }
        return switch (protocol) {
            case SQS -> ofQueue(request.settings(), SnsErrors.required(request.input(), PARAMETER));
            case "http", "https" ->
                ofWebhook(request.settings(), protocol, SnsErrors.required(request.input(), PARAMETER));
            default -> throw SnsErrors.invalid("Amazon SNS does not support this protocol string: " + protocol);
        };
    }

    /** With its password hidden. */
    static String shown(SubscriptionState subscription) {
        String text = subscription.endpoint();
        String login = subscription.hasMailbox() ? URI.create(text).getRawUserInfo() : null;
        return login == null ? text : text.replace(login + "@", login.split(":", 2)[0] + ":****@");
    }

    boolean isWebhook() {
        return queue.isEmpty();
    }

    /** Some clients give the queue's URL. */
    private static Endpoint ofQueue(AwsSettings settings, String given) {
        String path = "/" + settings.account() + "/";
        int at = given.startsWith("http") ? given.indexOf(path) : -1;
        String arn = at < 0 ? given : settings.arn(SQS, given.substring(at + path.length()));
        return new Endpoint(SQS, arn, Arns.queueName(settings, PARAMETER, arn));
    }

    private static Endpoint ofWebhook(AwsSettings settings, String protocol, String given) {
        if (!given.startsWith(protocol + "://")) {
            throw SnsErrors.invalid("Endpoint must match the specified protocol");
        }
        URI url = parse(given);
        if (url.getRawUserInfo() != null && !protocol.equals("https")) {
            throw SnsErrors.invalid(PARAMETER, "a user name and password need https");
        }
        if (!settings.webhooks().allows(url)) {
            throw new AwsException(
                    403,
                    "AuthorizationError",
                    "Not authorized to subscribe this endpoint: the setting aws.webhook-hosts does not allow "
                            + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort()));
        }
        return new Endpoint(protocol, given, "");
    }

    private static URI parse(String given) {
        try {
            if (given.length() <= MAX_URL_LENGTH) {
                URI url = new URI(given);
                if (url.getHost() != null && url.getPort() <= MAX_PORT) {
                    return url;
                }
            }
            throw SnsErrors.invalid(
                    PARAMETER, "it must be a URL with a host, of up to " + MAX_URL_LENGTH + " characters");
        } catch (URISyntaxException e) {
            throw SnsErrors.invalid(PARAMETER, "it is not a URL. " + e.getReason());
        }
    }
}
