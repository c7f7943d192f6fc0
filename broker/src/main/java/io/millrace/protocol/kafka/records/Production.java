package io.millrace.protocol.kafka.records;

import io.millrace.codec.MalformedException;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.message.Batches;
import io.millrace.message.ExpectedOffset;
import io.millrace.message.Labels;
import io.millrace.message.kafka.RecordCursor;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.KafkaErrors;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.Records;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Answers one Produce request. Every level of acks gets a full sync; 0 only goes without the response. */
final class Production {
    private static final int FIRST_VERSION_WITH_ZSTD = 7;
    private static final int FIRST_VERSION_THAT_ENLISTS = 12;

    /** What a request may inflate to, beyond one batch's limit, for each of its bytes. It bounds the time that it takes. */
    private static final int MAX_OVERALL_RATIO = 64;

    private final ApiCall call;
    private final ProduceRequestData request;
    private long inflationLeft;

    Production(ApiCall call, ProduceRequestData request) {
        this.call = call;
        this.request = request;
        this.inflationLeft = call.settings().maxInflatedBytes();
    }

    CompletableFuture<ProduceResponseData> answer() {
        if (request.acks() < -1 || request.acks() > 1) {
            throw Errors.INVALID_REQUIRED_ACKS.exception();
        }
        ProduceResponseData response = new ProduceResponseData();
        List<CompletableFuture<PartitionProduceResponse>> appends = new ArrayList<>();
        for (TopicProduceData topic : request.topicData()) {
            StreamRef stream =
                    call.version() >= 13 ? call.ids().stream(topic.topicId()) : StreamRef.named(topic.name());
            TopicProduceResponse results =
                    new TopicProduceResponse().setName(topic.name()).setTopicId(topic.topicId());
            response.responses().add(results);
            for (PartitionProduceData data : topic.partitionData()) {
                PartitionProduceResponse result = new PartitionProduceResponse().setIndex(data.index());
                results.partitionResponses().add(result);
                appends.add(append(new PartitionRef(stream, data.index()), data)
                        .handle((appended, failure) ->
                                failure == null ? accept(result, appended) : refuse(result, failure)));
            }
        }
        return ApiCall.all(appends).thenApply(done -> response);
    }

    private CompletableFuture<Append.Result> append(PartitionRef partition, PartitionProduceData data) {
        try {
            return call.caller().call(check(partition, data.records()));
        } catch (ApiException e) {
            return CompletableFuture.failedFuture(e);
        } catch (MalformedException e) {
            return CompletableFuture.failedFuture(new InvalidRecordException(e.getMessage()));
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
            return CompletableFuture.failedFuture(new InvalidRecordException("the batch is malformed"));
        }
    }

    private Append check(PartitionRef partition, @Nullable BaseRecords records) {
        byte[] bytes = records == null ? new byte[0] : Utils.toArray(((MemoryRecords) records).buffer());
        DefaultRecordBatch batch = header(bytes);
        inflationLeft += (long) MAX_OVERALL_RATIO * bytes.length;
        int limit = (int) Math.min(inflationLeft, call.settings().maxInflatedBytes());
        // A batch that fails has used up all that it was allowed.
        inflationLeft -= limit;
        RecordCursor cursor = new RecordCursor(ByteBuffer.wrap(bytes), limit);
        inflationLeft += limit - cursor.inflatedBytes();

        int count = 0;
        long minTimestamp = Long.MAX_VALUE;
        long maxTimestamp = Append.NO_TIME;
        boolean allHaveKeys = true;
        long expectedOffset = ExpectedOffset.ANY;
        Labels.Builder labels = new Labels.Builder();
        for (; cursor.next(); count++) {
            if (cursor.offsetDelta() != count) {
                throw new InvalidRecordException(
                        "record " + count + " of the batch has the offset " + cursor.offsetDelta());
            }
            minTimestamp = Math.min(minTimestamp, cursor.timestamp());
            maxTimestamp = Math.max(maxTimestamp, cursor.timestamp());
            allHaveKeys &= cursor.hasKey();
            cursor.addLabelsTo(labels);
            expectedOffset = expectedOfBatch(expectedOffset, cursor);
        }
        if (count == 0 || count != batch.countOrNull() || count != batch.lastOffset() - batch.baseOffset() + 1) {
            throw new InvalidRecordException("the batch says that it has " + batch.countOrNull() + " records at "
                    + (batch.lastOffset() - batch.baseOffset() + 1) + " offsets, and has " + count);
        }
        // Some clients leave it unset, and Kafka fills it in.
        batch.setMaxTimestamp(TimestampType.CREATE_TIME, maxTimestamp);
        return new Append(
                partition,
                Batches.of(bytes),
                count,
                minTimestamp,
                maxTimestamp,
                allHaveKeys,
                sequence(batch),
                expectedOffset,
                labels.build());
    }

    /** The offset that the batch must start at, for this record and those before it. */
    private static long expectedOfBatch(long soFar, RecordCursor record) {
        long expected = record.expectedOffset();
        if (expected == ExpectedOffset.ANY) {
            return soFar;
        }
        long first = expected - record.offsetDelta();
        if (first < 0 || (soFar != ExpectedOffset.ANY && first != soFar)) {
            throw Errors.OFFSET_OUT_OF_RANGE.exception(
                    "offset " + expected + " was expected, but does not follow the records before it in its batch");
        }
        return first;
    }

    private DefaultRecordBatch header(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        if (bytes.length <= Records.MAGIC_OFFSET || bytes[Records.MAGIC_OFFSET] != RecordBatch.MAGIC_VALUE_V2) {
            throw new InvalidRecordException("records must come in a batch of message format 2");
        }
        if (buffer.getInt(Records.SIZE_OFFSET) != bytes.length - Records.LOG_OVERHEAD) {
            throw new InvalidRecordException("a partition takes exactly one whole batch in a request");
        }
        DefaultRecordBatch batch = RecordCursor.header(buffer);
        batch.ensureValid();
        if (batch.isControlBatch() || batch.deleteHorizonMs().isPresent()) {
            throw new InvalidRecordException("only the broker may write a control batch or a delete horizon");
        }
        if (batch.timestampType() == TimestampType.LOG_APPEND_TIME) {
            throw Errors.INVALID_TIMESTAMP.exception("only the broker may set the timestamp type LogAppendTime");
        }
        if (batch.compressionType() == CompressionType.ZSTD && call.version() < FIRST_VERSION_WITH_ZSTD) {
            throw Errors.UNSUPPORTED_COMPRESSION_TYPE.exception();
        }
        return batch;
    }

    private Append.@Nullable Sequence sequence(DefaultRecordBatch batch) {
        String transaction = batch.isTransactional() ? Objects.requireNonNullElse(request.transactionalId(), "") : "";
        if (batch.isTransactional() && (transaction.isEmpty() || !batch.hasProducerId())) {
            throw Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED.exception(
                    "a transactional batch needs a transactional id");
        }
        if (!batch.hasProducerId()) {
            return null;
        }
        if (batch.baseSequence() < 0 || batch.producerEpoch() < 0) {
            throw new InvalidRecordException("a batch with a producer id needs an epoch and a sequence number");
        }
        return new Append.Sequence(
                batch.producerId(),
                batch.producerEpoch(),
                batch.baseSequence(),
                transaction,
                call.version() >= FIRST_VERSION_THAT_ENLISTS);
    }

    private static PartitionProduceResponse accept(PartitionProduceResponse result, Append.Result appended) {
        return result.setBaseOffset(appended.offset())
                .setLogAppendTimeMs(appended.appendMillis())
                .setLogStartOffset(appended.start());
    }

    private static PartitionProduceResponse refuse(PartitionProduceResponse result, Throwable failure) {
        ApiError error = KafkaErrors.of(failure);
        // Only a coordinator says "fenced"; from a partition, producers expect this.
        Errors code = error.is(Errors.PRODUCER_FENCED) ? Errors.INVALID_PRODUCER_EPOCH : error.error();
        return result.setBaseOffset(-1).setErrorCode(code.code()).setErrorMessage(error.message());
    }
}
