package io.millrace.faults;

import com.rabbitmq.client.Connection;
import io.millrace.protocol.aws.AwsClients;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.Record;
import software.amazon.awssdk.services.kinesis.model.Shard;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;

/** A stream whose receivers share a checkpoint for each shard, and go on from it at any node. */
final class KinesisLane implements Lane {
    private static final String STREAM = "soak-kinesis";

    private final Map<String, String> checkpoints = new ConcurrentHashMap<>();

    @Override
    public Sender sender(Member node) throws Exception {
        return open(node);
    }

    @Override
    public Receiver receiver(Member node) throws Exception {
        return open(node);
    }

    /** Kinesis cannot ask for less than a day's retention, and the disk must level off sooner. */
    private Visit open(Member node) throws Exception {
        try (Connection connection = node.factory().newConnection()) {
            connection
                    .createChannel()
                    .queueDeclare(
                            STREAM,
                            true,
                            false,
                            false,
                            Map.of("x-queue-type", "stream", "x-partitions", 2, "x-max-age", "5m"));
        }
        return new Visit(AwsClients.of(KinesisClient.builder(), node.awsPort()));
    }

    private final class Visit implements Sender, Receiver {
        private final KinesisClient kinesis;

        Visit(KinesisClient kinesis) {
            this.kinesis = kinesis;
        }

        @Override
        public void send(List<String> texts) throws IOException {
            var entries = texts.stream()
                    .map(text -> PutRecordsRequestEntry.builder()
                            .partitionKey(Integer.toString(text.hashCode()))
                            .data(SdkBytes.fromUtf8String(text))
                            .build())
                    .toList();
            var response =
                    kinesis.putRecords(request -> request.streamName(STREAM).records(entries));
            if (response.failedRecordCount() > 0) {
                throw new IOException(response.toString());
            }
        }

        @Override
        public void receive(Consumer<String> reader) {
            for (Shard shard :
                    kinesis.listShards(request -> request.streamName(STREAM)).shards()) {
                for (Record record : recordsAfterCheckpoint(shard.shardId())) {
                    reader.accept(record.data().asUtf8String());
                    checkpoints.merge(
                            shard.shardId(), record.sequenceNumber(), BinaryOperator.maxBy(String::compareTo));
                }
            }
            Poll.sleep(Duration.ofMillis(200));
        }

        @Override
        public void close() {
            kinesis.close();
        }

        private List<Record> recordsAfterCheckpoint(String shard) {
            String last = checkpoints.get(shard);
            String iterator = kinesis.getShardIterator(request -> request.streamName(STREAM)
                            .shardId(shard)
                            .shardIteratorType(
                                    last == null
                                            ? ShardIteratorType.TRIM_HORIZON
                                            : ShardIteratorType.AFTER_SEQUENCE_NUMBER)
                            .startingSequenceNumber(last))
                    .shardIterator();
            return kinesis.getRecords(request -> request.shardIterator(iterator).limit(25))
                    .records();
        }
    }
}
