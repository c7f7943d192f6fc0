package io.millrace.protocol.aws.sns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.message.aws.Attribute;
import io.millrace.protocol.aws.AwsException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON is written with ' for ". */
class PoliciesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ['red']                            | String       | red           | true
            ['7']                              | Number       | 7             | false
            [7]                                | String       | 7             | false
            [7]                                | Number       | +007.0        | true
            [{'numeric':['>',0,'<=',150]}]     | Number       | 1.5e2         | true
            [{'numeric':['>',0]}]              | Number       | 1e126         | true
            [{'anything-but':['a','b']}]       | String.Array | ['a','c']     | true
            [{'anything-but':['a','b']}]       | String.Array | ['a']         | false
            ['[a']                             | String.Array | [a            | true
            [{'equals-ignore-case':'RED'}]     | String       | Red           | true
            [{'wildcard':'a*c'}]               | String       | abbc          | true
            [{'cidr':'192.0.2.0/24'}]          | String       | 192.0.2.9     | true
            [{'exists':true}]                  | Binary       | red           | false
            """)
    void anAttributeIsMatchedByItsType(String conditions, String type, String value, boolean matches) {
        Map<String, Attribute> attributes = Map.of("a", Attribute.of(type, quoted(value)));

        assertThat(filter("{'a':" + conditions + "}").matches(FilterPolicy.eventOf(attributes)))
                .isEqualTo(matches);
    }

    @Test
    void aBodyMustBeAnObjectAndMayBeDeep() {
        FilterPolicy absent = filter("{'a':[{'exists':false}]}");

        assertThat(Stream.of("[]", "7", "", "{} {}", "[".repeat(100_000)))
                .noneMatch(body -> absent.matches(FilterPolicy.eventOf(body)));
        assertThat(absent.matches(FilterPolicy.eventOf(Map.of()))).isFalse();
        assertThat(filter("{'a':[1]}")
                        .matches(FilterPolicy.eventOf(
                                "{\"a\":[1," + "[".repeat(900) + "2,".repeat(100_000) + "2" + "]".repeat(901) + "}")))
                .isTrue();
    }

    @Test
    void aFilterMayReachEachLimitAndNotPassIt() {
        assertLimit(5, count -> "{" + repeated(count, "'k%d':[1]") + "}", "more than 5 keys");
        assertLimit(75, count -> "{'a':[1,2],'b':[" + repeated(count, "%d") + "]}", "too complex");
        assertLimit(75, count -> "{'a':{'b':[" + repeated(count, "%d") + "]}}", "too complex");
        assertLimit(150, count -> "{'$or':[" + repeated(count, "{'k%d':[1]}") + "]}", "too complex");
        assertLimit(3, count -> "{'a':[{'wildcard':'" + "x*".repeat(count) + "'}]}", "maximum allowed wildcards");
        assertLimit(10, count -> "{'a':[" + repeated(count, "{'wildcard':'%d*'}") + "]}", "Wildcard complexity");
        assertLimit(23, count -> "{'a':[{'wildcard':'*" + "a".repeat(count) + "'}]}", "ways at once");
        assertLimit(10, count -> "{'a':[" + repeated(count, "{'wildcard':'*.png%d'}") + "]}", "Wildcard complexity");
        assertLimit(50, count -> "{'a':[" + repeated(count, "{'numeric':['=',%d]}") + "]}", "numeric and cidr");
        assertLimit(500, count -> "{'a':[{'anything-but':[" + repeated(count, "'%d'") + "]}]}", "anything-but");
        assertLimit(1_024, count -> "{'a':[{'equals-ignore-case':'" + "é".repeat(count) + "'}]}", "1024 characters");
        assertLimit(
                16, count -> "{'a':[" + repeated(count, "{'suffix':'%d" + "x".repeat(1_000) + "'}") + "]}", "in all");
        assertLimit(15, count -> "{'a':".repeat(count) + "[1]" + "}".repeat(count), "nesting depth");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[]",
                "{'a':1}",
                "{'a':[]}",
                "{'a':[1],'a':[2]}",
                "{'a':[{'like':'x'}]}",
                "{'a':[{'numeric':['>',3,'<',1]}]}",
                "{'a':[{'cidr':'x/8'}]}",
                "{'a':[{'wildcard':'**'}]}",
                "{'$or':[1,2]}"
            })
    void aFilterThatMakesNoSenseIsRefused(String policy) {
        assertThatThrownBy(() -> filter(policy))
                .isInstanceOf(AwsException.class)
                .hasMessageContaining("FilterPolicy");
    }

    @ParameterizedTest
    @CsvSource({
        "linear, 0 1 1 4.5 8 11.5 15 15",
        "arithmetic, 0 1 1 2.4 5.2 9.4 15 15",
        "geometric, 0 1 1 1.968 3.873 7.622 15 15"
    })
    void retriesComeInFourPhases(String function, String seconds) {
        DeliveryPolicy.Retries retries = new DeliveryPolicy.Retries(1, 15, 8, 1, 1, 1, function);

        assertThat(IntStream.range(0, 8).mapToObj(retry -> retries.delayMillis(retry) / 1000.0))
                .containsExactlyElementsOf(
                        Stream.of(seconds.split(" ")).map(Double::valueOf).toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'healthyRetryPolicy':{'minDelayTarget':0}}",
                "{'healthyRetryPolicy':{'minDelayTarget':5,'maxDelayTarget':4}}",
                "{'healthyRetryPolicy':{'numNoDelayRetries':2,'numMaxDelayRetries':2}}",
                "{'healthyRetryPolicy':{'minDelayTarget':1201}}",
                "{'healthyRetryPolicy':{'backoffFunction':'random'}}",
                "{'throttlePolicy':7}",
                "{'requestPolicy':{'headerContentType':'text/plain\\r\\nX: y'}}"
            })
    void aDeliveryPolicyOutOfBoundsIsRefused(String policy) {
        assertThatThrownBy(() -> DeliveryPolicy.checkForSubscription(quoted(policy)))
                .hasMessageContaining("DeliveryPolicy");
    }

    /** Only text is compared here, and nothing is called. */
    @ParameterizedTest
    @CsvSource({
        "hooks.test, https://HOOKS.test:8443/a, true",
        "hooks.test, https://hooks.test.other.test, false",
        "hooks.test, https://hooks.test@other.test, false",
        "hooks.test:443, https://hooks.test, true",
        "hooks.test:443, http://hooks.test, false",
        "*.hooks.test, http://a.b.hooks.test, true",
        "*.hooks.test, http://hooks.test, false",
        "*.hooks.test, http://myhooks.test, false",
        "*.0.0.1, http://127.0.0.1, false",
        "[::1]:81, http://[::1]:81, true"
    })
    void aWebhookIsAllowedByItsHost(String allowed, String url, boolean expected) {
        WebhookSettings settings = new WebhookSettings(List.of(allowed), Duration.ofSeconds(1));

        assertThat(settings.isWellFormed()).isTrue();
        assertThat(settings.allows(URI.create(url))).isEqualTo(expected);
    }

    private static void assertLimit(int limit, IntFunction<String> policy, String refusal) {
        filter(policy.apply(limit));
        assertThatThrownBy(() -> filter(policy.apply(limit + 1))).hasMessageContaining(refusal);
    }

    private static String repeated(int count, String pattern) {
        return IntStream.range(0, count)
                .mapToObj(n -> pattern.replace("%d", String.valueOf(n)))
                .collect(Collectors.joining(","));
    }

    private static FilterPolicy filter(String policy) {
        FilterPolicy.check(quoted(policy), true);
        return new FilterPolicy(quoted(policy));
    }

    private static String quoted(String text) {
        return text.replace('\'', '"');
    }
}
