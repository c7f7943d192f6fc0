package io.millrace.protocol.kafka.share;

import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.group.Coordination;
import io.millrace.protocol.kafka.group.Sessions;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareGroupDescribeRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.jspecify.annotations.Nullable;

public final class ShareApis {
    /** That of a UUID as text. Each lock keeps its member's id. */
    private static final int MAX_MEMBER_ID_LENGTH = 36;

    private ShareApis() {}

    public static void addTo(Apis apis, Sessions sessions) {
        // Level 2 would promise dead-letter topics.
        apis.finalizeFeature("share.version", 1);
        apis.serve(
                ApiKeys.SHARE_GROUP_HEARTBEAT,
                ShareGroupHeartbeatRequestData.class,
                (call, request) -> ShareMembers.heartbeat(call, sessions, request));
        apis.serve(ApiKeys.SHARE_GROUP_DESCRIBE, ShareGroupDescribeRequestData.class, ShareMembers::describe);
        ShareRecords records = new ShareRecords();
        apis.serve(ApiKeys.SHARE_FETCH, ShareFetchRequestData.class, records::fetch);
        apis.serve(ApiKeys.SHARE_ACKNOWLEDGE, ShareAcknowledgeRequestData.class, records::acknowledge);
        apis.serve(
                ApiKeys.DESCRIBE_SHARE_GROUP_OFFSETS,
                DescribeShareGroupOffsetsRequestData.class,
                ShareOffsets::describe);
        apis.serve(ApiKeys.ALTER_SHARE_GROUP_OFFSETS, AlterShareGroupOffsetsRequestData.class, ShareOffsets::alter);
        apis.serve(ApiKeys.DELETE_SHARE_GROUP_OFFSETS, DeleteShareGroupOffsetsRequestData.class, ShareOffsets::delete);
    }

    static String groupId(@Nullable String id) {
        if (id == null || id.isBlank()) {
            throw new InvalidRequestException("the group id is empty");
        }
        return Coordination.groupId(id);
    }

    static String memberId(@Nullable String id) {
        if (id == null || id.isEmpty() || id.length() > MAX_MEMBER_ID_LENGTH) {
            throw new InvalidRequestException(
                    "a member id must have from 1 to " + MAX_MEMBER_ID_LENGTH + " characters");
        }
        return id;
    }
}
