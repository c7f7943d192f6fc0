package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.message.aws.Attribute;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.sim.FuzzInput;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** It calls the parsers alone, so nothing is subscribed and nothing called. */
class DocumentsFuzzTest {
    private static final AwsSettings SETTINGS =
            new AwsSettings("/", true, "0", "r", 1, Duration.ZERO, new WebhookSettings(List.of(), Duration.ZERO));

    /** The first line of an input is a document, and the rest a message. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void aDocumentIsRefusedOrCanBeUsed(byte[] input) {
        String[] parts = FuzzInput.text(input).split("\n", 2);
        String document = parts[0];
        String message = parts[parts.length - 1];

        isAccepted(() -> DeliveryPolicy.checkForTopic(document));
        isAccepted(() -> DeliveryPolicy.checkForSubscription(document));
        isAccepted(() -> SubscriptionAttributes.deadLetterQueue(SETTINGS, document));
        if (isAccepted(() -> FilterPolicy.check(document, true))) {
            FilterPolicy policy = new FilterPolicy(document);
            policy.matches(FilterPolicy.eventOf(message));
            policy.matches(FilterPolicy.eventOf(
                    Map.of("a", Attribute.of("String.Array", message), "b", Attribute.of("String", message))));
            assertThat(policy.matches(FilterPolicy.eventOf(Map.of()))).isFalse();
        }
    }

    static Stream<byte[]> seeds() {
        return Stream.of(
                        "{'a':['x',1,null,{'prefix':'p'},{'numeric':['>',0,'<=',1e3]},{'cidr':'10.0.0.0/24'}]}\n{'a':[1.5,'10.0.0.1',1e400]}",
                        "{'$or':[{'b':[{'wildcard':'a*b'},{'exists':false}]},{'c':{'d':[{'anything-but':{'suffix':'s'}}]}}]}\n{'c':[{'d':'s'}]}",
                        "{'a':[{'equals-ignore-case':'é'},{'anything-but':[1,2]}]}\n['É',2]",
                        "{'healthyRetryPolicy':{'minDelayTarget':1,'maxDelayTarget':'9','numRetries':5,'numNoDelayRetries':1,'backoffFunction':'geometric'}}",
                        "{'http':{'defaultThrottlePolicy':{'maxReceivesPerSecond':1},'defaultRequestPolicy':{'headerContentType':'text/csv'}}}",
                        "{'deadLetterTargetArn':'arn:aws:sqs:r:0:q'}")
                .map(text -> text.replace('\'', '"').getBytes(UTF_8));
    }

    private static boolean isAccepted(Runnable check) {
        try {
            check.run();
            return true;
        } catch (AwsException e) {
            assertThat(e.isSendersFault()).isTrue();
            return false;
        }
    }
}
