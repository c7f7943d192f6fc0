package io.millrace.protocol.kafka.admin;

import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.GrowStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.Placement;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.stream.Truncate;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsAssignment;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreatePartitionsResponseData.CreatePartitionsTopicResult;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsPartition;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsTopic;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsPartitionResult;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsTopicResult;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Creates, grows, empties and deletes topics. Each is done when it is answered, so a request's time-out plays no part. */
final class TopicApis {
    private static final int FIRST_DELETE_VERSION_WITH_DISABLED = 3;

    private TopicApis() {}

    static void addTo(Apis apis) {
        apis.serve(
                ApiKeys.CREATE_TOPICS,
                CreateTopicsRequestData.class,
                (call, request) -> new TopicCreation(call, request).answer());
        apis.serve(ApiKeys.DELETE_TOPICS, DeleteTopicsRequestData.class, TopicApis::delete);
        apis.serve(ApiKeys.CREATE_PARTITIONS, CreatePartitionsRequestData.class, TopicApis::grow);
        apis.serve(ApiKeys.DELETE_RECORDS, DeleteRecordsRequestData.class, TopicApis::truncate);
    }

    private static CompletableFuture<DeleteTopicsResponseData> delete(ApiCall call, DeleteTopicsRequestData request) {
        DeleteTopicsResponseData response = new DeleteTopicsResponseData();
        Parts parts = new Parts();
        List<DeleteTopicState> topics = new ArrayList<>(request.topics());
        request.topicNames().forEach(name -> topics.add(new DeleteTopicState().setName(name)));
        for (var part : Parts.of(topics, Function.identity())) {
            DeletableTopicResult result = new DeletableTopicResult()
                    .setName(part.key().name())
                    .setTopicId(part.key().topicId());
            response.responses().add(result);
            parts.start(
                    () -> call.caller()
                            .call(new DeleteStream(toDelete(call, part.only())))
                            .thenAccept(deleted -> result.setName(deleted.name())
                                    .setTopicId(call.ids().topic(deleted.id()))),
                    error -> result.setErrorCode(error.error().code()).setErrorMessage(error.message()));
        }
        return parts.then(response);
    }

    private static StreamRef toDelete(ApiCall call, DeleteTopicState topic) {
        if (!call.settings().deletesTopics()) {
            Errors error = call.version() < FIRST_DELETE_VERSION_WITH_DISABLED
                    ? Errors.INVALID_REQUEST
                    : Errors.TOPIC_DELETION_DISABLED;
            throw error.exception("kafka.delete.topic.enable is false");
        }
        if ((topic.name() == null) == topic.topicId().equals(Uuid.ZERO_UUID)) {
            throw Errors.INVALID_REQUEST.exception("a topic is named by either its name or its id");
        }
        return topic.name() == null ? call.ids().stream(topic.topicId()) : StreamRef.named(topic.name());
    }

    private static CompletableFuture<CreatePartitionsResponseData> grow(
            ApiCall call, CreatePartitionsRequestData request) {
        CreatePartitionsResponseData response = new CreatePartitionsResponseData();
        Parts parts = new Parts();
        for (var part : Parts.of(request.topics(), CreatePartitionsTopic::name)) {
            CreatePartitionsTopicResult result = new CreatePartitionsTopicResult().setName(part.key());
            response.results().add(result);
            parts.start(
                    () -> grow(call, part.only(), request.validateOnly()),
                    error -> result.setErrorCode(error.error().code()).setErrorMessage(error.message()));
        }
        return parts.then(response);
    }

    private static CompletableFuture<?> grow(ApiCall call, CreatePartitionsTopic topic, boolean dryRun) {
        StreamRef ref = StreamRef.named(topic.name());
        if (topic.assignments() == null) {
            return call.caller().call(new GrowStream(ref, topic.count(), dryRun));
        }
        Placement placement = TopicCreation.placement(topic.assignments().stream()
                .map(CreatePartitionsAssignment::brokerIds)
                .toList());
        return call.caller()
                .queryCurrent(host -> {
                    StreamView stream = host.stream(ref);
                    long added = stream == null
                            ? 0
                            : (long) topic.count() - stream.partitions().size();
                    if (added > 0 && added != topic.assignments().size()) {
                        throw Errors.INVALID_REPLICA_ASSIGNMENT.exception(added + " partitions are added, but "
                                + topic.assignments().size() + " are assigned");
                    }
                    return call.brokers(host).members();
                })
                .thenCompose(members ->
                        call.caller().call(new GrowStream(ref, topic.count(), dryRun, placement.among(members))));
    }

    private static CompletableFuture<DeleteRecordsResponseData> truncate(
            ApiCall call, DeleteRecordsRequestData request) {
        DeleteRecordsResponseData response = new DeleteRecordsResponseData();
        Parts parts = new Parts();
        for (DeleteRecordsTopic topic : request.topics()) {
            DeleteRecordsTopicResult results = new DeleteRecordsTopicResult().setName(topic.name());
            response.topics().add(results);
            for (DeleteRecordsPartition partition : topic.partitions()) {
                DeleteRecordsPartitionResult result =
                        new DeleteRecordsPartitionResult().setPartitionIndex(partition.partitionIndex());
                Truncate truncate = new Truncate(
                        new PartitionRef(StreamRef.named(topic.name()), partition.partitionIndex()),
                        partition.offset());
                results.partitions().add(result);
                parts.start(
                        () -> {
                            // Each command carries the name, which must therefore be short.
                            if (!Topic.isValid(topic.name())) {
                                throw Errors.UNKNOWN_TOPIC_OR_PARTITION.exception();
                            }
                            return call.caller()
                                    .call(truncate)
                                    .thenAccept(done -> result.setLowWatermark(done.start()));
                        },
                        error -> result.setLowWatermark(-1)
                                .setErrorCode(error.error().code()));
            }
        }
        return parts.then(response);
    }
}
