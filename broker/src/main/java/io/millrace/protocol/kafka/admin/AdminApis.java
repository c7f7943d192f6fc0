package io.millrace.protocol.kafka.admin;

import io.millrace.node.ClusterControl;
import io.millrace.protocol.kafka.api.Apis;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.protocol.ApiKeys;

public final class AdminApis {
    /** That of Kafka 4.4, which tools call 4.4-IV2. */
    private static final int METADATA_VERSION = 33;

    private AdminApis() {}

    /** All but those of {@link ConfigApis}. */
    public static void addTo(Apis apis, ClusterControl cluster) {
        apis.finalizeFeature("metadata.version", METADATA_VERSION);
        apis.serve(ApiKeys.DESCRIBE_QUORUM, DescribeQuorumRequestData.class, new Quorum(cluster)::describe);
        TopicApis.addTo(apis);
        PlacementApis.addTo(apis);
        ProducerApis.addTo(apis);
        AccessApis.addTo(apis);
    }
}
