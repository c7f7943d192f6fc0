package io.millrace.protocol.kafka.metadata;

import io.millrace.node.Node;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.api.Brokers;
import io.millrace.protocol.kafka.api.Ids;
import io.millrace.protocol.kafka.api.Operations;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.EndpointType;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeClusterResponseData.DescribeClusterBroker;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.FindCoordinatorRequest;
import org.jspecify.annotations.Nullable;

public final class MetadataApis {
    private MetadataApis() {}

    public static void addTo(Apis apis) {
        apis.serve(
                ApiKeys.API_VERSIONS,
                ApiVersionsRequestData.class,
                (call, request) -> CompletableFuture.completedFuture(
                        versions(apis, call.peer().node(), call.version(), request)));
        apis.serve(
                ApiKeys.METADATA,
                MetadataRequestData.class,
                (call, request) -> new TopicMetadata(call, request).answer());
        apis.serve(
                ApiKeys.DESCRIBE_TOPIC_PARTITIONS,
                DescribeTopicPartitionsRequestData.class,
                (call, request) -> new PartitionPage(call, request).answer());
        apis.serve(ApiKeys.DESCRIBE_CLUSTER, DescribeClusterRequestData.class, MetadataApis::describeCluster);
        apis.serve(ApiKeys.FIND_COORDINATOR, FindCoordinatorRequestData.class, MetadataApis::findCoordinator);
    }

    public static ApiVersionsResponseData versions(
            Apis apis, Node node, short version, ApiVersionsRequestData request) {
        if (!new ApiVersionsRequest(request, version).isValid()) {
            throw Errors.INVALID_REQUEST.exception();
        }
        String cluster = request.clusterId();
        if (cluster != null && !(cluster.equals(new Ids(node.identity()).cluster()) && request.nodeId() == node.id())) {
            throw Errors.REBOOTSTRAP_REQUIRED.exception();
        }
        return apis.describe();
    }

    private static CompletableFuture<DescribeClusterResponseData> describeCluster(
            ApiCall call, DescribeClusterRequestData request) {
        if (request.endpointType() == EndpointType.CONTROLLER.id()) {
            throw Errors.MISMATCHED_ENDPOINT_TYPE.exception("there are no controllers; use bootstrap.servers");
        } else if (request.endpointType() != EndpointType.BROKER.id()) {
            throw Errors.UNSUPPORTED_ENDPOINT_TYPE.exception();
        }
        return call.caller().query(call::brokers).thenApply(brokers -> {
            DescribeClusterResponseData response = new DescribeClusterResponseData()
                    .setClusterId(call.ids().cluster())
                    .setControllerId(brokers.controller());
            for (Brokers.Broker broker : brokers.live()) {
                response.brokers()
                        .add(new DescribeClusterBroker()
                                .setBrokerId(broker.id())
                                .setHost(broker.host())
                                .setPort(broker.port()));
            }
            return request.includeClusterAuthorizedOperations()
                    ? response.setClusterAuthorizedOperations(Operations.onCluster(call.rights()))
                    : response;
        });
    }

    /** Any node could serve a transactional id, but a client asks for one all the same. */
    private static CompletableFuture<FindCoordinatorResponseData> findCoordinator(
            ApiCall call, FindCoordinatorRequestData request) {
        boolean batched = call.version() >= FindCoordinatorRequest.MIN_BATCHED_VERSION;
        boolean forTransactions = request.keyType() == FindCoordinatorRequest.CoordinatorType.TRANSACTION.id();
        return call.caller().query(host -> {
            Brokers brokers = call.brokers(host);
            List<FindCoordinatorResponseData.Coordinator> found = (batched
                            ? request.coordinatorKeys()
                            : List.of(request.key()))
                    .stream()
                            .map(key -> !call.rights().hasAny(key)
                                    ? describe(key, null)
                                            .setErrorCode((forTransactions
                                                            ? Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED
                                                            : Errors.GROUP_AUTHORIZATION_FAILED)
                                                    .code())
                                    : describe(
                                            key,
                                            forTransactions
                                                    ? brokers.findOrStandIn(host.coordinator(key))
                                                    : brokers.find(host.coordinator(key))))
                            .toList();
            if (batched) {
                return new FindCoordinatorResponseData().setCoordinators(found);
            }
            FindCoordinatorResponseData.Coordinator only = found.get(0);
            return new FindCoordinatorResponseData()
                    .setErrorCode(only.errorCode())
                    .setNodeId(only.nodeId())
                    .setHost(only.host())
                    .setPort(only.port());
        });
    }

    private static FindCoordinatorResponseData.Coordinator describe(String key, Brokers.@Nullable Broker broker) {
        FindCoordinatorResponseData.Coordinator coordinator = new FindCoordinatorResponseData.Coordinator().setKey(key);
        return broker == null
                ? coordinator
                        .setErrorCode(Errors.COORDINATOR_NOT_AVAILABLE.code())
                        .setNodeId(-1)
                        .setPort(-1)
                : coordinator.setNodeId(broker.id()).setHost(broker.host()).setPort(broker.port());
    }
}
