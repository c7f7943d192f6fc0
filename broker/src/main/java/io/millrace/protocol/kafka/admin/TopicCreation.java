package io.millrace.protocol.kafka.admin;

import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.Placement;
import io.millrace.protocol.kafka.api.ApiCall;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicConfigs;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.protocol.Errors;

/** Answers one CreateTopics request. Every node holds every partition, so an assignment only chooses its leader. */
final class TopicCreation {
    private static final int UNSET = -1;

    private record Cluster(Defaults defaults, List<Integer> members) {}

    private final ApiCall call;
    private final CreateTopicsRequestData request;

    TopicCreation(ApiCall call, CreateTopicsRequestData request) {
        this.call = call;
        this.request = request;
    }

    static Placement placement(List<List<Integer>> brokersByPartition) {
        for (List<Integer> brokers : brokersByPartition) {
            if (brokers.isEmpty()
                    || brokers.size() != brokersByPartition.get(0).size()
                    || Set.copyOf(brokers).size() < brokers.size()) {
                throw Errors.INVALID_REPLICA_ASSIGNMENT.exception(
                        "each partition needs the same number of replicas, at least one, on different brokers");
            }
        }
        return new Placement(brokersByPartition);
    }

    CompletableFuture<CreateTopicsResponseData> answer() {
        return call.caller()
                .query(host -> new Cluster(Defaults.of(host), call.brokers(host).members()))
                .thenCompose(this::createAll);
    }

    private CompletableFuture<CreateTopicsResponseData> createAll(Cluster cluster) {
        CreateTopicsResponseData response = new CreateTopicsResponseData();
        Map<Map<String, String>, List<CreatableTopicConfigs>> described = new HashMap<>();
        Parts parts = new Parts();
        for (var part : Parts.of(request.topics(), CreatableTopic::name)) {
            CreatableTopicResult result = new CreatableTopicResult()
                    .setName(part.key())
                    .setErrorMessage(null)
                    .setConfigs(null);
            response.topics().add(result);
            parts.start(
                    () -> {
                        CreateStream stream = check(part.only(), cluster);
                        return call.caller()
                                .call(stream)
                                .thenAccept(created -> result.setTopicId(
                                                stream.dryRun()
                                                        ? Uuid.ZERO_UUID
                                                        : call.ids().topic(created.id()))
                                        .setNumPartitions(stream.partitions())
                                        .setReplicationFactor(
                                                (short) cluster.members().size())
                                        .setConfigs(described.computeIfAbsent(
                                                stream.settings(), own -> describe(cluster.defaults(), own))));
                    },
                    error -> result.setErrorCode(error.error().code()).setErrorMessage(error.message()));
        }
        return parts.then(response);
    }

    private CreateStream check(CreatableTopic topic, Cluster cluster) {
        Topic.validate(topic.name());
        Map<String, String> configs = new HashMap<>();
        topic.configs().forEach(config -> configs.put(config.name(), config.value()));
        return new CreateStream(
                topic.name(),
                partitions(topic),
                TopicConfigs.checked(configs),
                request.validateOnly(),
                Integer.MAX_VALUE,
                placement(topic).among(cluster.members()));
    }

    private int partitions(CreatableTopic topic) {
        if (topic.assignments().isEmpty()) {
            if (topic.replicationFactor() < 1 && topic.replicationFactor() != UNSET) {
                throw Errors.INVALID_REPLICATION_FACTOR.exception(
                        "the replication factor must be at least 1, or -1 for the default");
            }
            return topic.numPartitions() == UNSET ? call.settings().defaultPartitions() : topic.numPartitions();
        }
        if (topic.replicationFactor() != UNSET || topic.numPartitions() != UNSET) {
            throw Errors.INVALID_REQUEST.exception(
                    "with an assignment, the number of partitions and the replication factor must be -1");
        }
        int count = topic.assignments().size();
        if (IntStream.range(0, count).anyMatch(index -> topic.assignments().find(index) == null)) {
            throw Errors.INVALID_REPLICA_ASSIGNMENT.exception("an assignment must name each partition once, from 0 up");
        }
        return count;
    }

    private static Placement placement(CreatableTopic topic) {
        return placement(topic.assignments().stream()
                .sorted(Comparator.comparingInt(CreatableReplicaAssignment::partitionIndex))
                .map(CreatableReplicaAssignment::brokerIds)
                .toList());
    }

    private static List<CreatableTopicConfigs> describe(Defaults defaults, Map<String, String> own) {
        return defaults.describe(own).stream()
                .map(config -> new CreatableTopicConfigs()
                        .setName(config.name())
                        .setValue(config.inForce().text())
                        .setConfigSource(config.inForce().source().id()))
                .toList();
    }
}
