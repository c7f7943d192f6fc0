package io.millrace.protocol.kafka.group;

import io.millrace.protocol.kafka.admin.ConfigApis;
import io.millrace.protocol.kafka.api.Apis;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.protocol.ApiKeys;

public final class GroupApis {
    private GroupApis() {}

    public static void addTo(Apis apis, ConfigApis configs, Sessions sessions) {
        configs.serve(ConfigResource.Type.GROUP, new GroupConfigs());
        apis.finalizeFeature("group.version", 1);
        new ClassicApis(sessions).addTo(apis);
        apis.serve(
                ApiKeys.CONSUMER_GROUP_HEARTBEAT,
                ConsumerGroupHeartbeatRequestData.class,
                (call, request) -> ConsumerHeartbeats.answer(call, sessions, request));
        new OffsetCommits(sessions).addTo(apis);
        apis.serve(
                ApiKeys.OFFSET_FETCH,
                OffsetFetchRequestData.class,
                (call, request) -> new OffsetFetching(call, request).answer());
        GroupAdminApis.addTo(apis, sessions);
    }
}
