package io.millrace.protocol.kafka.admin;

import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.TransactorView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.api.Brokers;
import io.millrace.protocol.kafka.api.Patterns;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.message.DescribeProducersRequestData;
import org.apache.kafka.common.message.DescribeProducersRequestData.TopicRequest;
import org.apache.kafka.common.message.DescribeProducersResponseData;
import org.apache.kafka.common.message.DescribeProducersResponseData.PartitionResponse;
import org.apache.kafka.common.message.DescribeProducersResponseData.ProducerState;
import org.apache.kafka.common.message.DescribeProducersResponseData.TopicResponse;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData.TopicData;
import org.apache.kafka.common.message.ListTransactionsRequestData;
import org.apache.kafka.common.message.ListTransactionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Describes producers and their transactions. */
final class ProducerApis {
    /** For one request, since they are read from the table on the engine's thread. */
    private static final int MAX_PRODUCERS = 50_000;

    private ProducerApis() {}

    static void addTo(Apis apis) {
        apis.serve(
                ApiKeys.DESCRIBE_PRODUCERS,
                DescribeProducersRequestData.class,
                (call, request) -> call.caller().queryCurrent(host -> producers(host, request)));
        apis.serve(
                ApiKeys.DESCRIBE_TRANSACTIONS,
                DescribeTransactionsRequestData.class,
                (call, request) -> call.caller()
                        .queryCurrent(host -> new DescribeTransactionsResponseData()
                                .setTransactionStates(request.transactionalIds().stream()
                                        .distinct()
                                        .map(name -> call.rights().hasAny(name)
                                                ? transaction(name, host.transactor(name))
                                                : transaction(name, null)
                                                        .setErrorCode(
                                                                Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED.code()))
                                        .toList())));
        apis.serve(ApiKeys.LIST_TRANSACTIONS, ListTransactionsRequestData.class, ProducerApis::list);
    }

    private static DescribeProducersResponseData producers(HostView host, DescribeProducersRequestData request) {
        DescribeProducersResponseData response = new DescribeProducersResponseData();
        int left = MAX_PRODUCERS;
        for (TopicRequest topic : request.topics()) {
            TopicResponse results = new TopicResponse().setName(topic.name());
            response.topics().add(results);
            for (int index : topic.partitionIndexes()) {
                PartitionView partition = host.partition(new PartitionRef(StreamRef.named(topic.name()), index));
                PartitionResponse result = new PartitionResponse().setPartitionIndex(index);
                results.partitions().add(result);
                List<PartitionView.Writer> writers =
                        partition == null || left < 0 ? List.of() : partition.writers(left + 1);
                left -= Math.max(1, writers.size());
                if (partition == null) {
                    result.setErrorCode(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
                } else if (left < 0) {
                    result.setErrorCode(Errors.POLICY_VIOLATION.code())
                            .setErrorMessage("one request describes at most " + MAX_PRODUCERS + " producers");
                } else {
                    result.setActiveProducers(
                            writers.stream().map(ProducerApis::producer).toList());
                }
            }
        }
        return response;
    }

    private static ProducerState producer(PartitionView.Writer writer) {
        return new ProducerState()
                .setProducerId(writer.producerId())
                .setProducerEpoch(writer.epoch())
                .setLastSequence(writer.lastSequence())
                .setLastTimestamp(writer.lastMillis())
                .setCoordinatorEpoch(-1)
                .setCurrentTxnStartOffset(writer.transactionStart());
    }

    private static DescribeTransactionsResponseData.TransactionState transaction(
            String name, @Nullable TransactorView transactor) {
        var state = new DescribeTransactionsResponseData.TransactionState().setTransactionalId(name);
        if (transactor == null) {
            return state.setErrorCode(
                    (name.isEmpty() ? Errors.INVALID_REQUEST : Errors.TRANSACTIONAL_ID_NOT_FOUND).code());
        }
        transactor.partitions().stream()
                .collect(Collectors.groupingBy(
                        partition -> partition.stream().name(),
                        TreeMap::new,
                        Collectors.mapping(PartitionView::index, Collectors.toList())))
                .forEach((topic, partitions) ->
                        state.topics().add(new TopicData().setTopic(topic).setPartitions(partitions)));
        return state.setTransactionState(stateOf(transactor))
                .setTransactionTimeoutMs(transactor.timeoutMillis())
                .setTransactionStartTimeMs(transactor.startMillis())
                .setProducerId(transactor.producer().id())
                .setProducerEpoch((short) transactor.producer().epoch());
    }

    private static CompletableFuture<ListTransactionsResponseData> list(
            ApiCall call, ListTransactionsRequestData request) {
        String pattern = request.transactionalIdPattern();
        Predicate<String> named = pattern == null || pattern.isEmpty() ? name -> true : Patterns.compile(pattern);
        Set<String> states = new HashSet<>(request.stateFilters());
        Set<Long> producers = new HashSet<>(request.producerIdFilters());
        // The engine's time stands still while it is idle.
        long startedBefore = call.caller().link().wallMillis() - request.durationFilter();
        return call.caller()
                .queryCurrent(host -> toList(call, host)
                        .filter(each -> states.isEmpty() || states.contains(stateOf(each)))
                        .filter(each -> producers.isEmpty()
                                || producers.contains(each.producer().id()))
                        .filter(each -> request.durationFilter() < 0 || each.startMillis() < startedBefore)
                        .map(each -> new ListTransactionsResponseData.TransactionState()
                                .setTransactionalId(each.name())
                                .setProducerId(each.producer().id())
                                .setTransactionState(stateOf(each)))
                        .toList())
                .thenApply(found -> new ListTransactionsResponseData()
                        .setTransactionStates(found.stream()
                                .filter(each -> named.test(each.transactionalId()))
                                .toList())
                        .setUnknownStateFilters(states.stream()
                                .filter(state -> TransactionState.parse(state) == TransactionState.UNKNOWN)
                                .toList()));
    }

    private static Stream<? extends TransactorView> toList(ApiCall call, HostView host) {
        Brokers brokers = call.brokers(host);
        return host.transactors().stream().filter(each -> brokers.isListedHere(host.coordinator(each.name())));
    }

    /** A transaction ends in one command, so it is never seen preparing to. */
    private static String stateOf(TransactorView transactor) {
        TransactionState state = switch (transactor.state()) {
            case EMPTY -> TransactionState.EMPTY;
            case OPEN -> TransactionState.ONGOING;
            case COMMITTED -> TransactionState.COMPLETE_COMMIT;
            case ABORTED -> TransactionState.COMPLETE_ABORT;
        };
        return state.toString();
    }
}
