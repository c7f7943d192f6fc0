package io.millrace.protocol.kafka.group;

import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.KafkaErrors;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseGroup;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartitions;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopics;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.OffsetFetchResponse;
import org.jspecify.annotations.Nullable;

/** Answers one OffsetFetch, in the form of the latest version, and then in that of the request. */
final class OffsetFetching {
    private static final int FIRST_VERSION_WITH_GROUP_ERROR = 2;
    private static final int FIRST_VERSION_WITH_MANY_GROUPS = 8;
    private static final int FIRST_VERSION_WITH_IDS = 10;
    private static final int ENTRY_BYTES = 64;
    private static final Offset NONE = new Offset(-1, -1, "");

    private final ApiCall call;
    private final OffsetFetchRequestData request;

    /** A short request can ask for the same large offsets again and again. */
    private long bytesLeft;

    OffsetFetching(ApiCall call, OffsetFetchRequestData request) {
        this.call = call;
        this.request = request;
        this.bytesLeft = call.settings().maxRequestBytes();
    }

    CompletableFuture<OffsetFetchResponseData> answer() {
        List<OffsetFetchRequestGroup> asked =
                call.version() >= FIRST_VERSION_WITH_MANY_GROUPS ? request.groups() : List.of(inNewForm());
        return call.caller()
                .queryCurrent(host ->
                        asked.stream().map(group -> fetchOrFail(host, group)).toList())
                .thenApply(groups -> call.version() >= FIRST_VERSION_WITH_MANY_GROUPS
                        ? new OffsetFetchResponseData().setGroups(groups)
                        : inOldForm(groups.get(0)));
    }

    private OffsetFetchResponseGroup fetchOrFail(HostView host, OffsetFetchRequestGroup asked) {
        OffsetFetchResponseGroup result = new OffsetFetchResponseGroup().setGroupId(asked.groupId());
        try {
            return result.setTopics(fetch(host, asked));
        } catch (RefusedException | InvalidRequestException e) {
            if (call.version() < FIRST_VERSION_WITH_GROUP_ERROR) {
                throw e;
            }
            return result.setErrorCode(KafkaErrors.of(e).error().code());
        }
    }

    private List<OffsetFetchResponseTopics> fetch(HostView host, OffsetFetchRequestGroup asked) {
        GroupView group = Coordination.find(call, host, asked.groupId());
        if (group != null
                && (asked.memberEpoch() >= 0
                        || !Coordination.name(asked.memberId()).isEmpty())) {
            group.membership().checkReader(Coordination.name(asked.memberId()), asked.memberEpoch());
        }
        if (asked.topics() != null) {
            return asked.topics().stream()
                    .map(topic -> fetch(host, group, topic))
                    .toList();
        }
        Map<Long, OffsetFetchResponseTopics> topics = new LinkedHashMap<>();
        if (group != null) {
            group.forEachOffset((partition, offset) -> {
                StreamView stream = host.stream(StreamRef.withId(partition.stream()));
                // One that the client may not see is left out.
                if (stream != null) {
                    topics.computeIfAbsent(
                                    stream.id(),
                                    id -> new OffsetFetchResponseTopics()
                                            .setName(stream.name())
                                            .setTopicId(call.ids().topic(id)))
                            .partitions()
                            .add(entry(group, partition, offset));
                }
            });
        }
        return List.copyOf(topics.values());
    }

    private OffsetFetchResponseTopics fetch(HostView host, @Nullable GroupView group, OffsetFetchRequestTopics asked) {
        boolean byId = call.version() >= FIRST_VERSION_WITH_IDS;
        StreamView stream = host.stream(byId ? call.ids().stream(asked.topicId()) : StreamRef.named(asked.name()));
        var result = new OffsetFetchResponseTopics().setName(asked.name()).setTopicId(asked.topicId());
        for (int index : asked.partitionIndexes()) {
            if (!byId && !call.rights().hasAny(asked.name())) {
                result.partitions().add(entry(index, NONE, Errors.TOPIC_AUTHORIZATION_FAILED));
            } else if (group == null || stream == null || stream.partition(index) == null) {
                result.partitions()
                        .add(entry(index, NONE, byId && stream == null ? Errors.UNKNOWN_TOPIC_ID : Errors.NONE));
            } else {
                PartitionId partition = new PartitionId(stream.id(), index);
                result.partitions()
                        .add(entry(group, partition, Objects.requireNonNullElse(group.offset(partition), NONE)));
            }
        }
        return result;
    }

    private OffsetFetchResponsePartitions entry(GroupView group, PartitionId partition, Offset offset) {
        return request.requireStable() && group.isPending(partition)
                ? entry(partition.index(), NONE, Errors.UNSTABLE_OFFSET_COMMIT)
                : entry(partition.index(), offset, Errors.NONE);
    }

    private OffsetFetchResponsePartitions entry(int index, Offset offset, Errors error) {
        bytesLeft -= ENTRY_BYTES + offset.metadata().length();
        if (bytesLeft < 0) {
            throw new InvalidRequestException("the offsets would pass the size of the largest request");
        }
        return new OffsetFetchResponsePartitions()
                .setPartitionIndex(index)
                .setCommittedOffset(offset.position())
                .setCommittedLeaderEpoch(offset.leaderEpoch())
                .setMetadata(offset.metadata())
                .setErrorCode(error.code());
    }

    private OffsetFetchRequestGroup inNewForm() {
        return new OffsetFetchRequestGroup()
                .setGroupId(request.groupId())
                .setTopics(
                        request.topics() == null
                                ? null
                                : request.topics().stream()
                                        .map(topic -> new OffsetFetchRequestTopics()
                                                .setName(topic.name())
                                                .setPartitionIndexes(topic.partitionIndexes()))
                                        .toList());
    }

    private OffsetFetchResponseData inOldForm(OffsetFetchResponseGroup group) {
        return new OffsetFetchResponse.Builder(group).build(call.version()).data();
    }
}
