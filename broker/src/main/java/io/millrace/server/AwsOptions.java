package io.millrace.server;

import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.sns.WebhookSettings;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;

/**
 * The settings under {@code aws.}, checked.
 */
record AwsOptions(Ports ports, List<InetAddress> addresses, AwsSettings frontEnd) {

    static AwsOptions of(Settings settings, Ports ports, List<InetAddress> bind) {
        AwsSettings frontEnd = new AwsSettings(
                ServerOptions.virtualHost(settings, Setting.AWS_VIRTUAL_HOST),
                ServerOptions.allowsAnonymous(settings, Setting.AWS_ALLOW_ANONYMOUS),
                matching(settings, Setting.AWS_ACCOUNT, "[0-9]{12}", "12 digits"),
                matching(settings, Setting.AWS_REGION, "[a-z0-9-]{1,32}", "a name such as us-east-1"),
                settings.integer(Setting.AWS_MAX_CONNECTIONS, 1, Integer.MAX_VALUE),
                settings.duration(Setting.AWS_REQUEST_TIMEOUT, Duration.ofMillis(100), Duration.ofHours(1)),
                webhooks(settings));
        return new AwsOptions(ports, bind, frontEnd);
    }

    private static WebhookSettings webhooks(Settings settings) {
        WebhookSettings webhooks = new WebhookSettings(
                settings.list(Setting.AWS_WEBHOOK_HOSTS),
                settings.duration(Setting.AWS_WEBHOOK_TIMEOUT, Duration.ofMillis(100), Duration.ofMinutes(1)));
        return settings.check(
                Setting.AWS_WEBHOOK_HOSTS, "a list of HOST, HOST:PORT or *.DOMAIN", webhooks, webhooks.isWellFormed());
    }

    private static String matching(Settings settings, Setting setting, String pattern, String expected) {
        String value = settings.text(setting).strip();
        return settings.check(setting, expected, value, value.matches(pattern));
    }
}
