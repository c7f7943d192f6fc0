package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The library refuses to write a field that a version lacks, and the connection then closes. Only old clients would notice. */
class VersionsTest extends KafkaFixture {
    /** Their minimal request needs nothing but its topic. */
    private static final Set<ApiKeys> SELF_SUFFICIENT = EnumSet.of(
            ApiKeys.API_VERSIONS,
            ApiKeys.METADATA,
            ApiKeys.FIND_COORDINATOR,
            ApiKeys.PRODUCE,
            ApiKeys.FETCH,
            ApiKeys.LIST_OFFSETS,
            ApiKeys.OFFSET_FOR_LEADER_EPOCH,
            ApiKeys.INIT_PRODUCER_ID,
            ApiKeys.DELETE_RECORDS,
            ApiKeys.DESCRIBE_PRODUCERS);

    @Override
    protected String[] settings() {
        return new String[] {"kafka.group.initial.rebalance.delay.ms=0"};
    }

    List<ApiKeys> advertised() throws IOException {
        return versions().apiKeys().stream()
                .map(api -> ApiKeys.forId(api.apiKey()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("advertised")
    void everyAdvertisedVersionIsAnswered(ApiKeys api) throws IOException {
        var range = versions().apiKeys().find(api.id);
        // As in Kafka, Produce is advertised from version 0, which librdkafka looks for, and served from 3.
        assertThat(range.minVersion()).isEqualTo(api == ApiKeys.PRODUCE ? 0 : api.oldestVersion());
        assertThat(range.maxVersion()).isEqualTo(api.latestVersion(false));
        RawClient client = closedLater(new RawClient(server.kafkaPort()));
        for (short version = api.oldestVersion(); version <= range.maxVersion(); version++) {
            String topic = fresh("topic");
            Uuid id = client.create(topic).topics().find(topic).topicId();

            Set<Errors> errors = ask(client, api, version, new MinimalRequest(topic, id, 1, false));
            if (SELF_SUFFICIENT.contains(api)) {
                assertThat(errors).as("version %d", version).isSubsetOf(Errors.NONE);
            }
            ask(client, api, version, new MinimalRequest(topic, id, 2, true));
            ask(client, api, version, new MinimalRequest(fresh("unknown"), new Uuid(1, 1), 1, false));
            ask(client, api, version, new MinimalRequest("", Uuid.ZERO_UUID, 1, true));
            ask(client, api, version, new MinimalRequest(topic, id, 0, true));
        }
    }

    private static Set<Errors> ask(RawClient client, ApiKeys api, short version, MinimalRequest request)
            throws IOException {
        client.send(request.frame(api, version));
        try {
            Set<Errors> errors = client.receive(api, version).errorCounts().keySet();
            assertThat(errors).as("version %d of %s", version, request).doesNotContain(Errors.UNKNOWN_SERVER_ERROR);
            return errors;
        } catch (IOException e) {
            throw new AssertionError(api + " version " + version + " got no response to " + request, e);
        }
    }

    private ApiVersionsResponseData versions() throws IOException {
        try (RawClient client = new RawClient(server.kafkaPort())) {
            return (ApiVersionsResponseData)
                    client.ask(new ApiVersionsRequestData(), 0).data();
        }
    }
}
