package io.millrace.protocol.kafka.transaction;

import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.Enlist;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.api.KafkaErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnPartitionResult;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnTopicResult;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Serves both forms of transaction: with partitions added by request, and with an epoch for each transaction (KIP-890). */
public final class TransactionApis {
    private static final int FIRST_INIT_VERSION_WITH_FENCED = 4;
    private static final int FIRST_VERSION_WITH_FENCED = 2;
    private static final int FIRST_END_VERSION_WITH_NEW_EPOCH = 5;
    private static final int FIRST_ADD_VERSION_OF_BROKERS = 4;

    private TransactionApis() {}

    public static void addTo(Apis apis) {
        apis.finalizeFeature("transaction.version", 2);
        apis.serve(ApiKeys.INIT_PRODUCER_ID, InitProducerIdRequestData.class, TransactionApis::init);
        apis.serve(ApiKeys.ADD_PARTITIONS_TO_TXN, AddPartitionsToTxnRequestData.class, TransactionApis::addPartitions);
        apis.serve(ApiKeys.END_TXN, EndTxnRequestData.class, TransactionApis::end);
    }

    /** Older versions have no error of its own for a fenced producer. */
    public static Errors error(Throwable failure, boolean knowsFenced) {
        Errors error = KafkaErrors.of(failure).error();
        return error == Errors.PRODUCER_FENCED && !knowsFenced ? Errors.INVALID_PRODUCER_EPOCH : error;
    }

    private static CompletableFuture<InitProducerIdResponseData> init(ApiCall call, InitProducerIdRequestData request) {
        String name = request.transactionalId();
        int timeoutMillis = request.transactionTimeoutMs();
        if ("".equals(name) || (request.producerId() < 0) != (request.producerEpoch() < 0)) {
            throw Errors.INVALID_REQUEST.exception();
        }
        if (name != null
                && (timeoutMillis <= 0
                        || timeoutMillis
                                > call.settings().maxTransactionTimeout().toMillis())) {
            throw Errors.INVALID_TRANSACTION_TIMEOUT.exception();
        }
        ProducerId current = request.producerId() < 0
                ? ProducerId.NONE
                : new ProducerId(request.producerId(), request.producerEpoch());
        return call.caller()
                .call(new InitProducer(Objects.requireNonNullElse(name, ""), timeoutMillis, current))
                .handle((producer, failure) -> failure == null
                        ? new InitProducerIdResponseData()
                                .setProducerId(producer.id())
                                .setProducerEpoch((short) producer.epoch())
                        : new InitProducerIdResponseData()
                                .setProducerEpoch((short) -1)
                                .setErrorCode(error(failure, call.version() >= FIRST_INIT_VERSION_WITH_FENCED)
                                        .code()));
    }

    private static CompletableFuture<AddPartitionsToTxnResponseData> addPartitions(
            ApiCall call, AddPartitionsToTxnRequestData request) {
        if (call.version() >= FIRST_ADD_VERSION_OF_BROKERS) {
            throw Errors.CLUSTER_AUTHORIZATION_FAILED.exception();
        }
        AddPartitionsToTxnResponseData response = new AddPartitionsToTxnResponseData();
        List<PartitionRef> partitions = new ArrayList<>();
        List<AddPartitionsToTxnPartitionResult> results = new ArrayList<>();
        for (AddPartitionsToTxnTopic topic : request.v3AndBelowTopics()) {
            AddPartitionsToTxnTopicResult topicResult = new AddPartitionsToTxnTopicResult().setName(topic.name());
            response.resultsByTopicV3AndBelow().add(topicResult);
            for (int index : topic.partitions()) {
                AddPartitionsToTxnPartitionResult result =
                        new AddPartitionsToTxnPartitionResult().setPartitionIndex(index);
                topicResult.resultsByPartition().add(result);
                results.add(result);
                partitions.add(new PartitionRef(StreamRef.named(topic.name()), index));
            }
        }
        ProducerId producer = new ProducerId(request.v3AndBelowProducerId(), request.v3AndBelowProducerEpoch());
        return call.caller()
                .call(new Enlist(request.v3AndBelowTransactionalId(), producer, partitions))
                .handle((enlisted, failure) -> {
                    List<Integer> unknown = failure == null ? enlisted.unknown() : List.of();
                    Errors common = failure != null
                            ? error(failure, call.version() >= FIRST_VERSION_WITH_FENCED)
                            : unknown.isEmpty() ? Errors.NONE : Errors.OPERATION_NOT_ATTEMPTED;
                    results.forEach(result -> result.setPartitionErrorCode(common.code()));
                    unknown.forEach(position ->
                            results.get(position).setPartitionErrorCode(Errors.UNKNOWN_TOPIC_OR_PARTITION.code()));
                    return response;
                });
    }

    private static CompletableFuture<EndTxnResponseData> end(ApiCall call, EndTxnRequestData request) {
        ProducerId producer = new ProducerId(request.producerId(), request.producerEpoch());
        boolean newEpoch = call.version() >= FIRST_END_VERSION_WITH_NEW_EPOCH;
        return call.caller()
                .call(new EndTransaction(request.transactionalId(), producer, request.committed(), newEpoch))
                .handle((next, failure) -> failure == null
                        ? new EndTxnResponseData().setProducerId(next.id()).setProducerEpoch((short) next.epoch())
                        : new EndTxnResponseData()
                                .setErrorCode(error(failure, call.version() >= FIRST_VERSION_WITH_FENCED)
                                        .code()));
    }
}
