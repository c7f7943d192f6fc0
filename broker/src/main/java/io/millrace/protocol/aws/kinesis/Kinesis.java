package io.millrace.protocol.aws.kinesis;

import io.millrace.protocol.aws.Service;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The table of Kinesis's actions. */
public final class Kinesis {
    public static final String TARGET = "Kinesis_20131202.";

    private Kinesis() {}

    public static Service service() {
        Map<String, Service.Action> actions = new HashMap<>();
        actions.put("CreateStream", StreamActions::create);
        actions.put("DeleteStream", StreamActions::delete);
        actions.put("IncreaseStreamRetentionPeriod", request -> StreamActions.setRetention(request, true));
        actions.put("DecreaseStreamRetentionPeriod", request -> StreamActions.setRetention(request, false));
        actions.put("DescribeStream", Listings::describe);
        actions.put("DescribeStreamSummary", Listings::summarize);
        actions.put("ListStreams", Listings::streams);
        actions.put("ListShards", Listings::shards);
        actions.put("AddTagsToStream", Tags::add);
        actions.put("TagResource", Tags::add);
        actions.put("RemoveTagsFromStream", Tags::remove);
        actions.put("UntagResource", Tags::remove);
        actions.put("ListTagsForStream", Tags::list);
        actions.put("ListTagsForResource", Tags::list);
        actions.put("PutRecord", Putting::one);
        actions.put("PutRecords", Putting::many);
        actions.put("GetShardIterator", Getting::iterator);
        actions.put("GetRecords", Getting::records);
        refuse(actions, "resharding", List.of("SplitShard", "MergeShards", "UpdateShardCount", "UpdateStreamMode"));
        refuse(
                actions,
                "enhanced fan-out",
                List.of(
                        "RegisterStreamConsumer",
                        "DeregisterStreamConsumer",
                        "DescribeStreamConsumer",
                        "ListStreamConsumers",
                        "SubscribeToShard"));

        refuse(
                actions,
                "channels",
                List.of("CreateChannel", "DeleteChannel", "DescribeChannel", "ListChannels", "UpdateChannel"));
        refuse(actions, "records without a partition key", List.of("UpdateStreamRecordDistributionStrategy"));
        refuse(actions, "shard-level metrics", List.of("EnableEnhancedMonitoring", "DisableEnhancedMonitoring"));
        refuse(actions, "resource policies", List.of("PutResourcePolicy", "GetResourcePolicy", "DeleteResourcePolicy"));
        refuse(
                actions,
                "quotas",
                List.of(
                        "DescribeLimits",
                        "DescribeAccountSettings",
                        "UpdateAccountSettings",
                        "UpdateStreamWarmThroughput"));
        refuse(actions, "records of over 1 MiB", List.of("UpdateMaxRecordSize"));
        refuse(actions, "encryption by KMS", List.of("StartStreamEncryption", "StopStreamEncryption"));
        return new Service("kinesis", "2013-12-02", "", TARGET, Map.copyOf(actions), KinesisErrors::of);
    }

    private static void refuse(Map<String, Service.Action> actions, String feature, List<String> names) {
        for (String name : names) {
            actions.put(name, request -> {
                throw KinesisErrors.unsupported(name, feature);
            });
        }
    }
}
