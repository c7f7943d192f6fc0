package io.millrace.protocol.kafka.share;

import io.millrace.engine.command.group.Outcomes;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.share.ForgetStreams;
import io.millrace.engine.command.share.SetStarts;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.SharesView;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Brokers;
import io.millrace.protocol.kafka.api.Ids;
import io.millrace.protocol.kafka.group.Coordination;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData.AlterShareGroupOffsetsRequestPartition;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData.AlterShareGroupOffsetsRequestTopic;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData.AlterShareGroupOffsetsResponsePartition;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData.AlterShareGroupOffsetsResponseTopic;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsRequestData.DeleteShareGroupOffsetsRequestTopic;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsResponseData.DeleteShareGroupOffsetsResponseTopic;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData.DescribeShareGroupOffsetsRequestGroup;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData.DescribeShareGroupOffsetsRequestTopic;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponseGroup;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponsePartition;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponseTopic;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Shows, sets and deletes where share groups stand. Any node answers for any group. */
final class ShareOffsets {
    private static final int NONE = -1;

    private ShareOffsets() {}

    static CompletableFuture<DescribeShareGroupOffsetsResponseData> describe(
            ApiCall call, DescribeShareGroupOffsetsRequestData request) {
        Set<String> named = new HashSet<>();
        List<DescribeShareGroupOffsetsRequestGroup> groups = request.groups().stream()
                .filter(group -> named.add(group.groupId()))
                .toList();
        return call.caller()
                .queryCurrent(host -> new DescribeShareGroupOffsetsResponseData()
                        .setGroups(groups.stream()
                                .map(group -> describe(call.ids(), host, group))
                                .toList()));
    }

    static CompletableFuture<AlterShareGroupOffsetsResponseData> alter(
            ApiCall call, AlterShareGroupOffsetsRequestData request) {
        List<SetStarts.Start> starts = new ArrayList<>();
        for (AlterShareGroupOffsetsRequestTopic topic : request.topics()) {
            topic.partitions()
                    .forEach(partition -> starts.add(new SetStarts.Start(
                            new PartitionRef(StreamRef.named(topic.topicName()), partition.partitionIndex()),
                            partition.startOffset())));
        }
        return call.caller()
                .call(new SetStarts(Coordination.groupId(request.groupId()), true, starts))
                .thenCompose(outcomes -> call.caller().query(host -> altered(call.ids(), host, request, outcomes)));
    }

    static CompletableFuture<DeleteShareGroupOffsetsResponseData> delete(
            ApiCall call, DeleteShareGroupOffsetsRequestData request) {
        List<String> topics = request.topics().stream()
                .map(DeleteShareGroupOffsetsRequestTopic::topicName)
                .distinct()
                .toList();
        return call.caller()
                .call(new ForgetStreams(Coordination.groupId(request.groupId()), topics))
                .thenCompose(outcomes -> call.caller().query(host -> {
                    DeleteShareGroupOffsetsResponseData response = new DeleteShareGroupOffsetsResponseData();
                    for (String topic : topics) {
                        Errors error = Coordination.error(
                                outcomes, response.responses().size());
                        response.responses()
                                .add(new DeleteShareGroupOffsetsResponseTopic()
                                        .setTopicName(topic)
                                        .setTopicId(topicId(call.ids(), host, topic))
                                        .setErrorCode(error.code())
                                        .setErrorMessage(
                                                error == Errors.NONE
                                                        ? null
                                                        : "the group has no offsets of that topic"));
                    }
                    return response;
                }));
    }

    private static DescribeShareGroupOffsetsResponseGroup describe(
            Ids ids, HostView host, DescribeShareGroupOffsetsRequestGroup group) {
        var described = new DescribeShareGroupOffsetsResponseGroup().setGroupId(group.groupId());
        if (group.groupId().isEmpty()) {
            return described.setErrorCode(Errors.INVALID_GROUP_ID.code()).setErrorMessage("the group id is empty");
        }
        for (DescribeShareGroupOffsetsRequestTopic topic :
                group.topics() != null ? group.topics() : allTopics(host, group.groupId())) {
            StreamView stream = host.stream(StreamRef.named(topic.topicName()));
            described
                    .topics()
                    .add(new DescribeShareGroupOffsetsResponseTopic()
                            .setTopicName(topic.topicName())
                            .setTopicId(topicId(ids, host, topic.topicName()))
                            .setPartitions(topic.partitions().stream()
                                    .map(index -> describe(
                                            index,
                                            stream == null
                                                    ? null
                                                    : host.shares()
                                                            .find(
                                                                    group.groupId(),
                                                                    new PartitionId(stream.id(), index))))
                                    .toList()));
        }
        return described;
    }

    private static DescribeShareGroupOffsetsResponsePartition describe(int index, SharesView.@Nullable Share share) {
        return new DescribeShareGroupOffsetsResponsePartition()
                .setPartitionIndex(index)
                .setLeaderEpoch(Brokers.LEADER_EPOCH)
                .setStartOffset(share == null ? NONE : share.start())
                .setLag(share == null ? NONE : share.lag());
    }

    private static Collection<DescribeShareGroupOffsetsRequestTopic> allTopics(HostView host, String group) {
        Map<String, DescribeShareGroupOffsetsRequestTopic> topics = new TreeMap<>();
        for (SharesView.Share share : host.shares().all(group)) {
            topics.computeIfAbsent(
                            share.partition().stream().name(),
                            name -> new DescribeShareGroupOffsetsRequestTopic().setTopicName(name))
                    .partitions()
                    .add(share.partition().index());
        }
        return topics.values();
    }

    private static AlterShareGroupOffsetsResponseData altered(
            Ids ids, HostView host, AlterShareGroupOffsetsRequestData request, Outcomes outcomes) {
        AlterShareGroupOffsetsResponseData response = new AlterShareGroupOffsetsResponseData();
        int position = 0;
        for (AlterShareGroupOffsetsRequestTopic topic : request.topics()) {
            var result = new AlterShareGroupOffsetsResponseTopic()
                    .setTopicName(topic.topicName())
                    .setTopicId(topicId(ids, host, topic.topicName()));
            for (AlterShareGroupOffsetsRequestPartition partition : topic.partitions()) {
                Errors error = Coordination.error(outcomes, position++);
                result.partitions()
                        .add(new AlterShareGroupOffsetsResponsePartition()
                                .setPartitionIndex(partition.partitionIndex())
                                .setErrorCode(error.code())
                                .setErrorMessage(error == Errors.NONE ? null : error.message()));
            }
            response.responses().add(result);
        }
        return response;
    }

    private static Uuid topicId(Ids ids, HostView host, String name) {
        StreamView stream = host.stream(StreamRef.named(name));
        return stream == null ? Uuid.ZERO_UUID : ids.topic(stream.id());
    }
}
