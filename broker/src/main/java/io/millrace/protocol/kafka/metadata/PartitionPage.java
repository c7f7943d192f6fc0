package io.millrace.protocol.kafka.metadata;

import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Brokers;
import io.millrace.protocol.kafka.api.Operations;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData.TopicRequest;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponsePartition;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponseTopic;
import org.apache.kafka.common.protocol.Errors;

/** Answers one DescribeTopicPartitions request: the partitions from its cursor on, in the order of topic names. */
final class PartitionPage {
    private static final int MAX_PARTITIONS = 2_000;

    private final ApiCall call;
    private final NavigableSet<String> named = new TreeSet<>();
    private final String firstTopic;
    private final int firstPartition;
    private int room;

    PartitionPage(ApiCall call, DescribeTopicPartitionsRequestData request) {
        DescribeTopicPartitionsRequestData.Cursor cursor = request.cursor();
        request.topics().stream().map(TopicRequest::name).forEach(named::add);
        this.call = call;
        this.firstTopic = cursor == null ? "" : cursor.topicName();
        this.firstPartition = cursor == null ? 0 : cursor.partitionIndex();
        this.room = Math.max(1, Math.min(MAX_PARTITIONS, request.responsePartitionLimit()));
        if (firstPartition < 0 || (cursor != null && !named.isEmpty() && !named.contains(firstTopic))) {
            throw Errors.INVALID_REQUEST.exception();
        }
    }

    CompletableFuture<DescribeTopicPartitionsResponseData> answer() {
        return call.caller().queryCurrent(this::describe);
    }

    private DescribeTopicPartitionsResponseData describe(HostView host) {
        DescribeTopicPartitionsResponseData response = new DescribeTopicPartitionsResponseData();
        Brokers brokers = call.brokers(host);
        Collection<String> names = named.isEmpty()
                ? host.streams().stream()
                        .map(StreamView::name)
                        .filter(name -> name.compareTo(firstTopic) >= 0 && Topic.isValid(name))
                        .limit(room + 1L)
                        .toList()
                : named.tailSet(firstTopic, true);
        for (String name : names) {
            if (room == 0) {
                return response.setNextCursor(cursor(name, 0));
            }
            StreamView stream = host.stream(StreamRef.named(name));
            var topic = new DescribeTopicPartitionsResponseTopic()
                    .setName(name)
                    .setTopicAuthorizedOperations(Operations.onTopic(call.rights(), name));
            response.topics().add(topic);
            if (!Topic.isValid(name) || host.isNameTaken(name)) {
                topic.setErrorCode(Errors.INVALID_TOPIC_EXCEPTION.code());
            } else if (stream == null) {
                topic.setErrorCode(call.missing(name).code());
            } else {
                topic.setTopicId(call.ids().topic(stream.id()));
                for (int index = name.equals(firstTopic) ? firstPartition : 0;
                        index < stream.partitions().size();
                        index++) {
                    if (room == 0) {
                        return response.setNextCursor(cursor(name, index));
                    }
                    room--;
                    topic.partitions().add(describe(stream, index, brokers));
                }
            }
        }
        return response;
    }

    private static DescribeTopicPartitionsResponseData.Cursor cursor(String topic, int partition) {
        return new DescribeTopicPartitionsResponseData.Cursor()
                .setTopicName(topic)
                .setPartitionIndex(partition);
    }

    private static DescribeTopicPartitionsResponsePartition describe(StreamView stream, int index, Brokers brokers) {
        return new DescribeTopicPartitionsResponsePartition()
                .setPartitionIndex(index)
                .setLeaderId(brokers.leader(stream, index))
                .setLeaderEpoch(Brokers.LEADER_EPOCH)
                .setReplicaNodes(brokers.replicas(stream, index))
                .setIsrNodes(brokers.inSync())
                .setEligibleLeaderReplicas(List.of())
                .setLastKnownElr(List.of())
                .setOfflineReplicas(brokers.offline());
    }
}
