package io.millrace.server;

import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.sns.WebhookSettings;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The settings under {@code aws.}, checked.
 *
 * @param isConfined it listens on loopback although the server has another address
 */
record AwsOptions(Ports ports, List<InetAddress> addresses, boolean isConfined, AwsSettings frontEnd) {
    private static final Logger LOG = LoggerFactory.getLogger(AwsOptions.class);

    static AwsOptions of(Settings settings, Ports ports, List<InetAddress> bind) {
        boolean allowsAnonymous = settings.flag(Setting.AWS_ALLOW_ANONYMOUS) || settings.flag(Setting.DEV);
        boolean isConfined = !allowsAnonymous && !bind.stream().allMatch(InetAddress::isLoopbackAddress);
        if (isConfined && ports.isAnyOpen()) {
            LOG.warn(
                    "AWS clients have no login, so their port is on loopback only; to let in anyone who can reach it, set {}=true",
                    Setting.AWS_ALLOW_ANONYMOUS.key());
        }
        AwsSettings frontEnd = new AwsSettings(
                ServerOptions.virtualHost(settings, Setting.AWS_VIRTUAL_HOST),
                matching(settings, Setting.AWS_ACCOUNT, "[0-9]{12}", "12 digits"),
                matching(settings, Setting.AWS_REGION, "[a-z0-9-]{1,32}", "a name such as us-east-1"),
                settings.integer(Setting.AWS_MAX_CONNECTIONS, 1, Integer.MAX_VALUE),
                settings.duration(Setting.AWS_REQUEST_TIMEOUT, Duration.ofMillis(100), Duration.ofHours(1)),
                webhooks(settings));
        return new AwsOptions(ports, isConfined ? ServerOptions.loopback() : bind, isConfined, frontEnd);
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
