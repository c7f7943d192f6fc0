package io.millrace.protocol.aws;

import io.millrace.protocol.aws.sns.WebhookSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has chosen for the AWS port.
 *
 * @param allowsAnonymous a client without a known key may do everything; otherwise it is taken for guest
 * @param requestTimeout how long a client may take to send one request, or to read its response
 */
public record AwsSettings(
        String virtualHost,
        boolean allowsAnonymous,
        String account,
        String region,
        int maxConnections,
        Duration requestTimeout,
        WebhookSettings webhooks) {

    public String arn(String service, String resource) {
        return "arn:" + partition() + ":" + service + ":" + region + ":" + account + ":" + resource;
    }

    /** The resource that an ARN names, or null unless it is of this service, region and account. */
    public @Nullable String resourceOf(String service, String arn) {
        String prefix = arn(service, "");
        return arn.startsWith(prefix) ? arn.substring(prefix.length()) : null;
    }

    public String partition() {
        return region.startsWith("cn-") ? "aws-cn" : region.startsWith("us-gov-") ? "aws-us-gov" : "aws";
    }
}
