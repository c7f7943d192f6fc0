package io.millrace.protocol.kafka.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsPartition;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsTopic;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListTransactionsRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.DescribeQuorumRequest;
import org.junit.jupiter.api.Test;

/** The admin client sends only the newest version of each request, and no longer has AlterConfigs at all. */
class AdminVersionsTest extends AdminFixture {
    private static final byte TOPIC = ConfigResource.Type.TOPIC.id();

    private interface RequestFor {
        ApiMessage make(String topic, short version);
    }

    @Test
    void everyVersionSucceeds() throws Exception {
        inEveryVersion(ApiKeys.CREATE_TOPICS, (topic, version) -> creation(topic + "-new"));
        inEveryVersion(
                ApiKeys.DELETE_TOPICS,
                (topic, version) -> version < 6
                        ? new DeleteTopicsRequestData().setTopicNames(List.of(topic))
                        : new DeleteTopicsRequestData().setTopics(List.of(new DeleteTopicState().setName(topic))));
        inEveryVersion(ApiKeys.CREATE_PARTITIONS, (topic, version) -> {
            CreatePartitionsRequestData request = new CreatePartitionsRequestData();
            request.topics()
                    .add(new CreatePartitionsTopic().setName(topic).setCount(2).setAssignments(null));
            return request;
        });
        inEveryVersion(
                ApiKeys.DELETE_RECORDS,
                (topic, version) -> new DeleteRecordsRequestData()
                        .setTopics(List.of(new DeleteRecordsTopic()
                                .setName(topic)
                                .setPartitions(List.of(new DeleteRecordsPartition())))));
        inEveryVersion(
                ApiKeys.DESCRIBE_CONFIGS,
                (topic, version) -> new DescribeConfigsRequestData()
                        .setIncludeSynonyms(true)
                        .setResources(List.of(new DescribeConfigsResource()
                                .setResourceType(TOPIC)
                                .setResourceName(topic))));
        inEveryVersion(ApiKeys.ALTER_CONFIGS, (topic, version) -> replacement(topic));
        inEveryVersion(ApiKeys.DESCRIBE_LOG_DIRS, (topic, version) -> new DescribeLogDirsRequestData().setTopics(null));
        inEveryVersion(
                ApiKeys.DESCRIBE_QUORUM,
                (topic, version) -> DescribeQuorumRequest.singletonRequest(Topic.CLUSTER_METADATA_TOPIC_PARTITION));
        inEveryVersion(
                ApiKeys.ELECT_LEADERS, (topic, version) -> new ElectLeadersRequestData().setTopicPartitions(null));
        inEveryVersion(ApiKeys.DESCRIBE_CLUSTER, (topic, version) -> new DescribeClusterRequestData());
        inEveryVersion(ApiKeys.LIST_CONFIG_RESOURCES, (topic, version) -> new ListConfigResourcesRequestData());
        inEveryVersion(ApiKeys.LIST_TRANSACTIONS, (topic, version) -> new ListTransactionsRequestData());
    }

    @Test
    void alterConfigsReplacesAllOfATopicsOwn() throws Exception {
        String topic = topic(1, Map.of("retention.ms", "5000"));

        exchange(replacement(topic), (short) 0);

        assertThat(configs(new ConfigResource(ConfigResource.Type.TOPIC, topic)).entries())
                .filteredOn(entry -> !entry.isDefault())
                .extracting(ConfigEntry::name)
                .containsExactly("flush.ms");
    }

    @Test
    void aTopicThatARequestNamesTwiceIsNotCreated() throws Exception {
        assertThat(exchange(creation("twice", "twice"), (short) 2).errorCounts())
                .containsOnlyKeys(Errors.INVALID_REQUEST);
        assertThat(admin.listTopics().names().get()).doesNotContain("twice");
    }

    private void inEveryVersion(ApiKeys key, RequestFor request) throws Exception {
        for (short version : key.allVersions()) {
            AbstractResponse response = exchange(request.make(topic(1, Map.of()), version), version);
            assertThat(response.errorCounts().keySet())
                    .as("%s version %d", key, version)
                    .isSubsetOf(Errors.NONE);
        }
    }

    private static CreateTopicsRequestData creation(String... topics) {
        CreateTopicsRequestData request = new CreateTopicsRequestData();
        for (String topic : topics) {
            request.topics()
                    .add(new CreatableTopic().setName(topic).setNumPartitions(1).setReplicationFactor((short) 3));
        }
        return request;
    }

    private static AlterConfigsRequestData replacement(String topic) {
        var resource = new AlterConfigsRequestData.AlterConfigsResource()
                .setResourceType(TOPIC)
                .setResourceName(topic);
        resource.configs()
                .add(new AlterConfigsRequestData.AlterableConfig()
                        .setName("flush.ms")
                        .setValue("7"));
        AlterConfigsRequestData request = new AlterConfigsRequestData();
        request.resources().add(resource);
        return request;
    }
}
