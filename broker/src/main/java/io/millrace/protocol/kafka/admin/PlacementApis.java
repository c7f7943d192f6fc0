package io.millrace.protocol.kafka.admin;

import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.api.Brokers;
import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsPartition;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsResult;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsTopic;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.ElectLeadersResponseData.PartitionResult;
import org.apache.kafka.common.message.ElectLeadersResponseData.ReplicaElectionResult;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Where partitions are: each on every node, in its one data folder, so none is ever moved and no leader is elected. */
final class PlacementApis {
    private PlacementApis() {}

    static void addTo(Apis apis) {
        apis.serve(ApiKeys.DESCRIBE_LOG_DIRS, DescribeLogDirsRequestData.class, PlacementApis::logDirs);
        apis.serve(
                ApiKeys.ELECT_LEADERS,
                ElectLeadersRequestData.class,
                (call, request) -> call.caller().queryCurrent(host -> elect(host, call.brokers(host), request)));
        apis.serve(
                ApiKeys.LIST_PARTITION_REASSIGNMENTS,
                ListPartitionReassignmentsRequestData.class,
                (call, request) -> CompletableFuture.completedFuture(
                        new ListPartitionReassignmentsResponseData().setErrorMessage(null)));
    }

    private static CompletableFuture<DescribeLogDirsResponseData> logDirs(
            ApiCall call, DescribeLogDirsRequestData request) {
        File folder = call.settings().dataFolder().toFile();
        return call.caller()
                .queryCurrent(host -> sizes(host, request))
                .thenCompose(topics -> call.caller()
                        .read(() -> new DescribeLogDirsResult()
                                .setLogDir(folder.getPath())
                                .setTopics(topics)
                                .setTotalBytes(folder.getTotalSpace())
                                .setUsableBytes(folder.getUsableSpace())))
                .thenApply(only -> new DescribeLogDirsResponseData().setResults(List.of(only)));
    }

    private static List<DescribeLogDirsTopic> sizes(HostView host, DescribeLogDirsRequestData request) {
        if (request.topics() == null) {
            return host.streams().stream()
                    .filter(stream -> Topic.isValid(stream.name()))
                    .map(stream -> sizes(stream.name(), stream.partitions()))
                    .toList();
        }
        return request.topics().stream()
                .map(topic -> sizes(
                        topic.topic(),
                        topic.partitions().stream()
                                .distinct()
                                .map(index -> host.partition(new PartitionRef(StreamRef.named(topic.topic()), index)))
                                .filter(Objects::nonNull)
                                .toList()))
                .filter(topic -> !topic.partitions().isEmpty())
                .toList();
    }

    private static DescribeLogDirsTopic sizes(String topic, List<? extends PartitionView> partitions) {
        return new DescribeLogDirsTopic()
                .setName(topic)
                .setPartitions(partitions.stream()
                        .map(partition -> new DescribeLogDirsPartition()
                                .setPartitionIndex(partition.index())
                                .setPartitionSize(partition.storedBytes()))
                        .toList());
    }

    /** A request for all partitions is told only of those that got a new leader, which is none. */
    private static ElectLeadersResponseData elect(HostView host, Brokers brokers, ElectLeadersRequestData request) {
        ElectLeadersResponseData response = new ElectLeadersResponseData();
        if (request.topicPartitions() != null) {
            boolean wantsPreferred = request.electionType() == ElectionType.PREFERRED.value;
            for (ElectLeadersRequestData.TopicPartitions topic : request.topicPartitions()) {
                StreamView stream = host.stream(StreamRef.named(topic.topic()));
                response.replicaElectionResults()
                        .add(new ReplicaElectionResult()
                                .setTopic(topic.topic())
                                .setPartitionResult(topic.partitions().stream()
                                        .map(index -> new PartitionResult()
                                                .setPartitionId(index)
                                                .setErrorMessage(null)
                                                .setErrorCode(whyNotElected(stream, index, brokers, wantsPreferred)
                                                        .code()))
                                        .toList()));
            }
        }
        return response;
    }

    private static Errors whyNotElected(
            @Nullable StreamView stream, int index, Brokers brokers, boolean wantsPreferred) {
        if (stream == null || stream.partition(index) == null) {
            return Errors.UNKNOWN_TOPIC_OR_PARTITION;
        }
        return wantsPreferred
                        && brokers.leader(stream, index)
                                != brokers.replicas(stream, index).get(0)
                ? Errors.PREFERRED_LEADER_NOT_AVAILABLE
                : Errors.ELECTION_NOT_NEEDED;
    }
}
