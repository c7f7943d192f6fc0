package io.millrace.protocol.kafka.admin;

import io.millrace.node.ClusterControl;
import io.millrace.node.ClusterStatus;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Brokers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.PartitionData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.ReplicaState;
import org.apache.kafka.common.message.DescribeQuorumResponseData.TopicData;
import org.apache.kafka.common.protocol.Errors;

/** Shows the journal as Kafka's metadata log: an offset is a batch's index, and an epoch is a term. */
final class Quorum {
    private static final int FIRST_VERSION_WITH_NODES = 2;

    private final ClusterControl cluster;

    Quorum(ClusterControl cluster) {
        this.cluster = cluster;
    }

    CompletableFuture<DescribeQuorumResponseData> describe(ApiCall call, DescribeQuorumRequestData request) {
        List<DescribeQuorumRequestData.TopicData> asked = request.topics();
        if (asked.size() != 1
                || !asked.get(0).topicName().equals(Topic.CLUSTER_METADATA_TOPIC_NAME)
                || !asked.get(0).partitions().equals(List.of(new DescribeQuorumRequestData.PartitionData()))) {
            throw Errors.UNKNOWN_TOPIC_OR_PARTITION.exception();
        }
        return call.caller().queryCurrent(host -> {
            DescribeQuorumResponseData response = new DescribeQuorumResponseData().setErrorMessage(null);
            response.topics()
                    .add(new TopicData()
                            .setTopicName(Topic.CLUSTER_METADATA_TOPIC_NAME)
                            .setPartitions(List.of(describe(cluster.status(), host.appliedIndex()))));
            if (call.version() >= FIRST_VERSION_WITH_NODES) {
                call.brokers(host)
                        .live()
                        .forEach(broker -> response.nodes()
                                .add(describe(broker, call.peer().listener())));
            }
            return response;
        });
    }

    private static PartitionData describe(ClusterStatus status, long index) {
        PartitionData log = new PartitionData()
                .setErrorMessage(null)
                .setLeaderId(status.leader() == 0 ? -1 : status.leader())
                .setLeaderEpoch((int) status.term())
                .setHighWatermark(index);
        for (ClusterStatus.Member member : status.members()) {
            (member.votes() ? log.currentVoters() : log.observers())
                    .add(new ReplicaState()
                            .setReplicaId(member.id())
                            .setLogEndOffset(member.lag() < 0 ? -1 : index - member.lag()));
        }
        return log;
    }

    private static DescribeQuorumResponseData.Node describe(Brokers.Broker broker, String listener) {
        DescribeQuorumResponseData.Node node = new DescribeQuorumResponseData.Node().setNodeId(broker.id());
        node.listeners()
                .add(new DescribeQuorumResponseData.Listener()
                        .setName(listener)
                        .setHost(broker.host())
                        .setPort(broker.port()));
        return node;
    }
}
