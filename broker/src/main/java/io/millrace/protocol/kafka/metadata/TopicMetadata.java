package io.millrace.protocol.kafka.metadata;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.Placement;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Brokers;
import io.millrace.protocol.kafka.api.KafkaErrors;
import io.millrace.protocol.kafka.api.Operations;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.MetadataRequest;
import org.jspecify.annotations.Nullable;

/** Answers one Metadata request, after creating the topics that it is the first to use. */
final class TopicMetadata {
    private final ApiCall call;
    private final MetadataRequestData request;
    private final @Nullable List<MetadataRequestTopic> named;

    /** Why a topic could not be created. */
    private final Map<String, Errors> refusals = new HashMap<>();

    TopicMetadata(ApiCall call, MetadataRequestData request) {
        this.call = call;
        this.request = request;
        this.named = new MetadataRequest(request, call.version()).isAllTopics()
                ? null
                : request.topics().stream().distinct().toList();
    }

    CompletableFuture<MetadataResponseData> answer() {
        if (named == null
                || !request.allowAutoTopicCreation()
                || !call.settings().autoCreatesTopics()) {
            return call.caller().queryCurrent(this::describe);
        }
        return call.caller()
                .queryCurrent(this::toCreate)
                .thenCompose(
                        names -> ApiCall.all(names.stream().map(this::create).toList()))
                .thenCompose(created -> call.caller().query(this::describe));
    }

    /** The engine holds the cap against other connections. Going by it here spares the journal the refusals. */
    private List<String> toCreate(HostView host) {
        List<String> missing = requireNonNull(named).stream()
                .map(MetadataRequestTopic::name)
                .filter(name ->
                        name != null && Topic.isValid(name) && call.rights().hasAny(name))
                .filter(name -> host.stream(StreamRef.named(name)) == null && !host.isNameTaken(name))
                .toList();
        int room = Math.max(
                0,
                Math.min(
                        missing.size(),
                        call.settings().maxAutoCreatedTopics() - host.streams().size()));
        missing.subList(room, missing.size()).forEach(name -> refusals.put(name, Errors.POLICY_VIOLATION));
        return missing.subList(0, room);
    }

    private CompletableFuture<Errors> create(String name) {
        CreateStream stream = new CreateStream(
                name,
                call.settings().defaultPartitions(),
                Collections.emptySortedMap(),
                false,
                call.settings().maxAutoCreatedTopics(),
                Placement.NONE);
        return KafkaErrors.outcome(call.caller().call(stream)).thenApply(outcome -> {
            if (outcome.is(Errors.POLICY_VIOLATION) || outcome.is(Errors.TOPIC_AUTHORIZATION_FAILED)) {
                refusals.put(name, outcome.error());
            }
            return outcome.error();
        });
    }

    private MetadataResponseData describe(HostView host) {
        Brokers brokers = call.brokers(host);
        MetadataResponseData response =
                new MetadataResponseData().setClusterId(call.ids().cluster()).setControllerId(brokers.controller());
        for (Brokers.Broker broker : brokers.live()) {
            response.brokers()
                    .add(new MetadataResponseBroker()
                            .setNodeId(broker.id())
                            .setHost(broker.host())
                            .setPort(broker.port()));
        }
        if (request.includeClusterAuthorizedOperations()) {
            response.setClusterAuthorizedOperations(Operations.onCluster(call.rights()));
        }
        if (named == null) {
            host.streams().stream()
                    .filter(stream -> Topic.isValid(stream.name()))
                    .forEach(stream -> response.topics().add(describe(stream, brokers)));
        } else {
            named.forEach(topic -> response.topics().add(describe(host, topic, brokers)));
        }
        return response;
    }

    private MetadataResponseTopic describe(HostView host, MetadataRequestTopic topic, Brokers brokers) {
        String name = topic.name();
        if (!topic.topicId().equals(Uuid.ZERO_UUID)) {
            StreamView stream = host.stream(call.ids().stream(topic.topicId()));
            // Kafka's null for the name throws in its own consumer, which then loses track of its other responses.
            return stream != null
                    ? describe(stream, brokers)
                    : new MetadataResponseTopic()
                            .setName("")
                            .setTopicId(topic.topicId())
                            .setErrorCode(Errors.UNKNOWN_TOPIC_ID.code());
        }
        if (name == null) {
            throw Errors.INVALID_REQUEST.exception();
        }
        if (!Topic.isValid(name) || host.isNameTaken(name)) {
            return new MetadataResponseTopic().setName(name).setErrorCode(Errors.INVALID_TOPIC_EXCEPTION.code());
        }
        StreamView stream = host.stream(StreamRef.named(name));
        return stream != null
                ? describe(stream, brokers)
                : new MetadataResponseTopic()
                        .setName(name)
                        .setErrorCode(
                                refusals.getOrDefault(name, call.missing(name)).code());
    }

    private MetadataResponseTopic describe(StreamView stream, Brokers brokers) {
        MetadataResponseTopic topic = new MetadataResponseTopic()
                .setName(stream.name())
                .setTopicId(call.ids().topic(stream.id()));
        if (request.includeTopicAuthorizedOperations()) {
            topic.setTopicAuthorizedOperations(Operations.onTopic(call.rights(), stream.name()));
        }
        List<Integer> offline = brokers.offline();
        for (int index = 0; index < stream.partitions().size(); index++) {
            int leader = brokers.leader(stream, index);
            topic.partitions()
                    .add(new MetadataResponsePartition()
                            .setPartitionIndex(index)
                            .setErrorCode((leader < 0 ? Errors.LEADER_NOT_AVAILABLE : Errors.NONE).code())
                            .setLeaderId(leader)
                            .setLeaderEpoch(Brokers.LEADER_EPOCH)
                            .setReplicaNodes(brokers.replicas(stream, index))
                            .setIsrNodes(brokers.inSync())
                            .setOfflineReplicas(offline));
        }
        return topic;
    }
}
