package io.millrace.protocol.aws.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.millrace.protocol.aws.AwsClients;
import io.millrace.server.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.ListShardsResponse;
import software.amazon.awssdk.services.kinesis.model.ListStreamsResponse;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResultEntry;
import software.amazon.awssdk.services.kinesis.model.Record;
import software.amazon.awssdk.services.kinesis.model.Shard;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;
import software.amazon.awssdk.services.kinesis.model.StreamDescription;
import software.amazon.awssdk.services.kinesis.model.StreamStatus;

class KinesisTest extends KinesisFixture {
    @Test
    void aStreamIsActiveAtOnceAndItsShardsShareTheHashKeys() {
        Instant before = Instant.now().minusSeconds(60);
        create("described", 3);

        StreamDescription stream = kinesis.describeStream(request -> request.streamName("described"))
                .streamDescription();

        assertThat(stream.streamStatus()).isEqualTo(StreamStatus.ACTIVE);
        assertThat(stream.streamARN()).isEqualTo("arn:aws:kinesis:us-east-1:123456789012:stream/described");
        assertThat(stream.streamCreationTimestamp())
                .isBetween(before, Instant.now().plusSeconds(60));
        assertThat(stream.shards().stream()
                        .map(shard -> shard.hashKeyRange().startingHashKey() + " "
                                + shard.hashKeyRange().endingHashKey()))
                .containsExactly(
                        "0 113427455640312821154458202477256070484",
                        "113427455640312821154458202477256070485 226854911280625642308916404954512140969",
                        "226854911280625642308916404954512140970 340282366920938463463374607431768211455");
        assertThat(kinesis.describeStreamSummary(request -> request.streamARN(stream.streamARN()))
                        .streamDescriptionSummary()
                        .openShardCount())
                .isEqualTo(3);
        assertRefused("ResourceInUseException", "exists", () -> create("described", 3));
    }

    @Test
    void listsComeInPages() {
        create("zz-1", 3);
        create("zz-2", 1);

        ListStreamsResponse streams = kinesis.listStreams(
                request -> request.exclusiveStartStreamName("zz").limit(1));
        ListStreamsResponse moreStreams = kinesis.listStreams(request -> request.nextToken(streams.nextToken()));
        ListShardsResponse shards =
                kinesis.listShards(request -> request.streamName("zz-1").maxResults(2));
        ListShardsResponse moreShards = kinesis.listShards(request -> request.nextToken(shards.nextToken()));

        assertThat(streams.streamNames()).containsExactly("zz-1");
        assertThat(moreStreams.streamNames()).containsExactly("zz-2");
        assertThat(moreStreams.hasMoreStreams()).isFalse();
        assertThat(shards.shards()).hasSize(2);
        assertThat(moreShards.shards()).extracting(Shard::shardId).containsExactly("shardId-000000000002");
        assertThat(moreShards.nextToken()).isNull();
    }

    @Test
    void aRecordGoesToTheShardOfItsKeysMd5UnlessItNamesAHashKey() {
        String stream = create("hashed", 2);

        // The digests of a and b start with 0c and 92.
        List<PutRecordsResultEntry> results = kinesis.putRecords(request -> request.streamName(stream)
                        .records(
                                entry("a", "1"),
                                entry("b", "2"),
                                entry("b", "3").copy(entry -> entry.explicitHashKey("0")),
                                entry("a", "4")))
                .records();

        assertThat(results).extracting(result -> Shards.index(result.shardId())).containsExactly(0, 1, 0, 0);
        List<Record> first = getFirst(stream).records();
        assertThat(first)
                .extracting(record -> record.partitionKey() + record.data().asUtf8String())
                .containsExactly("a1", "b3", "a4");
        assertThat(first)
                .extracting(Record::sequenceNumber)
                .isSorted()
                .containsExactly(
                        results.get(0).sequenceNumber(),
                        results.get(2).sequenceNumber(),
                        results.get(3).sequenceNumber());
    }

    @Test
    void eachKindOfIteratorStartsWhereItSays() {
        String stream = create("iterated", 1);
        String second = kinesis.putRecords(request ->
                        request.streamName(stream).records(entry("k", "1"), entry("k", "2"), entry("k", "3")))
                .records()
                .get(1)
                .sequenceNumber();
        Instant arrival = getFirst(stream).records().get(0).approximateArrivalTimestamp();
        String latest = iterator(stream, request -> request.shardIteratorType(ShardIteratorType.LATEST));
        put(stream, "k", "4");

        assertThat(texts(get(latest))).containsExactly("4");
        assertThat(from(stream, "AT_SEQUENCE_NUMBER", second, arrival)).containsExactly("2", "3", "4");
        assertThat(from(stream, "AFTER_SEQUENCE_NUMBER", second, arrival)).containsExactly("3", "4");
        assertThat(from(stream, "AT_TIMESTAMP", second, arrival)).containsExactly("1", "2", "3", "4");
        assertThat(from(stream, "AT_TIMESTAMP", second, arrival.plusSeconds(3_600)))
                .isEmpty();
    }

    @Test
    void readingAfterAShardsStartingNumberMissesNoRecord() {
        String stream = create("started", 1);
        String start = kinesis.listShards(request -> request.streamName(stream))
                .shards()
                .get(0)
                .sequenceNumberRange()
                .startingSequenceNumber();
        String first = put(stream, "k", "1").sequenceNumber();

        assertThat(start).isLessThan(first).hasSameSizeAs(first);
        assertThat(from(stream, "AFTER_SEQUENCE_NUMBER", start, Instant.EPOCH)).containsExactly("1");
        assertThat(from(stream, "AT_SEQUENCE_NUMBER", start, Instant.EPOCH)).containsExactly("1");
    }

    @Test
    void aLimitMayEndWithinABatchAndAnIteratorOutlivesARestart() {
        String stream = create("limited", 1);
        kinesis.putRecords(
                request -> request.streamName(stream).records(entry("k", "1"), entry("k", "2"), entry("k", "3")));
        Instant created = createdAt(stream);

        GetRecordsResponse first = kinesis.getRecords(request ->
                request.shardIterator(iterator(stream, choices -> {})).limit(2));
        server.restart();
        kinesis.close();
        kinesis = AwsClients.of(KinesisClient.builder(), server);
        GetRecordsResponse rest = get(first.nextShardIterator());

        assertThat(texts(first)).containsExactly("1", "2");
        assertThat(first.millisBehindLatest()).isPositive();
        assertThat(texts(rest)).containsExactly("3");
        assertThat(rest.millisBehindLatest()).isZero();
        assertThat(get(rest.nextShardIterator()).records()).isEmpty();
        assertThat(createdAt(stream)).isEqualTo(created);
    }

    @Test
    void whatADeletedStreamGaveOutIsNoGoodForItsNamesake() {
        String stream = create("deleted", 1);
        String number = put(stream, "k", "old").sequenceNumber();
        String iterator = iterator(stream, request -> {});

        kinesis.deleteStream(request -> request.streamName(stream));
        assertRefused("ResourceNotFoundException", stream, () -> put(stream, "k", "none"));
        create(stream, 1);

        assertRefused("ResourceNotFoundException", "no longer exists", () -> get(iterator));
        assertRefused(
                "InvalidArgumentException", number, () -> from(stream, "AT_SEQUENCE_NUMBER", number, Instant.EPOCH));
    }

    @Test
    void anIteratorExpiresAfterFiveMinutes() {
        long now = System.currentTimeMillis();
        ShardIterator place = ShardIterator.parse(iterator(create("expiring", 1), request -> {}), now);

        assertThat(get(place.issue(now - 200_000)).records()).isEmpty();
        assertRefused("ExpiredIteratorException", "5 minutes", () -> get(place.issue(now - 360_000)));
        assertRefused("InvalidArgumentException", "ShardIterator", () -> get("AAAA"));
    }

    @Test
    void retentionMovesOnlyInTheDirectionAsked() {
        String stream = create("retained", 1);

        kinesis.increaseStreamRetentionPeriod(
                request -> request.streamName(stream).retentionPeriodHours(72));
        kinesis.decreaseStreamRetentionPeriod(
                request -> request.streamName(stream).retentionPeriodHours(48));

        assertThat(kinesis.describeStream(request -> request.streamName(stream))
                        .streamDescription()
                        .retentionPeriodHours())
                .isEqualTo(48);
        assertRefused(
                "InvalidArgumentException",
                "shorter",
                () -> kinesis.increaseStreamRetentionPeriod(
                        request -> request.streamName(stream).retentionPeriodHours(24)));
        assertRefused(
                "InvalidArgumentException",
                "24 to 8760",
                () -> kinesis.decreaseStreamRetentionPeriod(
                        request -> request.streamName(stream).retentionPeriodHours(23)));
    }

    @Test
    void tagsAreKeptAndKafkaDoesNotTakeThemForConfigs() throws Exception {
        kinesis.createStream(request -> request.streamName("tagged").tags(Map.of("a", "1", "b", "2")));

        kinesis.addTagsToStream(request -> request.streamName("tagged").tags(Map.of("b", "3", "c", "")));
        kinesis.removeTagsFromStream(request -> request.streamName("tagged").tagKeys("a"));

        assertThat(kinesis.listTagsForStream(request -> request.streamName("tagged"))
                        .tags())
                .extracting(tag -> tag.key() + "=" + tag.value())
                .containsExactly("b=3", "c=");
        Map<String, String> many =
                IntStream.range(0, 49).boxed().collect(Collectors.toMap(String::valueOf, String::valueOf));
        assertRefused(
                "LimitExceededException",
                "50 tags",
                () -> kinesis.addTagsToStream(
                        request -> request.streamName("tagged").tags(many)));
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", TestServer.HOST + ":" + server.kafkaPort()))) {
            ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, "tagged");
            assertThat(admin.describeConfigs(List.of(topic))
                            .all()
                            .get()
                            .get(topic)
                            .entries())
                    .extracting(config -> config.name() + "=" + config.value())
                    .contains("retention.ms=86400000")
                    .noneMatch(config -> config.startsWith("tag"));
        }
    }

    @Test
    void recordsHaveTheLimitsOfKinesis() {
        String stream = create("bounded", 1);
        String largest = "x".repeat(1 << 20);

        put(stream, "k".repeat(256), largest);

        assertThat(texts(getFirst(stream))).containsExactly(largest);
        assertRefused("ValidationException", "Data", () -> put(stream, "k", largest + "x"));
        assertRefused("ValidationException", "PartitionKey", () -> put(stream, "k".repeat(257), ""));
        assertRefused(
                "ValidationException",
                "500",
                () -> kinesis.putRecords(
                        request -> request.streamName(stream).records(Collections.nCopies(501, entry("k", "")))));
        assertRefused(
                "InvalidArgumentException",
                "10485760",
                () -> kinesis.putRecords(
                        request -> request.streamName(stream).records(Collections.nCopies(10, entry("k", largest)))));
        assertRefused(
                "InvalidArgumentException",
                "Limit",
                () -> kinesis.getRecords(request ->
                        request.shardIterator(iterator(stream, choices -> {})).limit(10_001)));
        assertRefused(
                "ValidationException",
                "Tags",
                () -> kinesis.addTagsToStream(
                        request -> request.streamName(stream).tags(Map.of())));
        assertRefused("ValidationException", "StreamName", () -> create("no/slash", 1));
        assertRefused("LimitExceededException", "partitions", () -> create("vast", Integer.MAX_VALUE));
        assertRefused(
                "ResourceNotFoundException",
                "Shard",
                () -> iterator(stream, request -> request.shardId("shardId-000000000001")));
    }

    @Test
    void reshardingAndEnhancedFanOutAreRefusedByName() {
        assertRefused(
                "InvalidArgumentException",
                "SplitShard is refused, because Millrace does not support resharding",
                () -> kinesis.splitShard(request -> request.streamName("any")));
        assertRefused(
                "InvalidArgumentException",
                "enhanced fan-out",
                () -> kinesis.registerStreamConsumer(request -> request.consumerName("any")));
    }

    @Test
    void kafkaAndAmqpSeeThePartitionKeyAsTheKey() throws Exception {
        String stream = create("outward", 1);
        put(stream, "customer-7", "paid");

        try (var consumer = new KafkaConsumer<>(
                Map.<String, Object>of(
                        "bootstrap.servers",
                        TestServer.HOST + ":" + server.kafkaPort(),
                        "auto.offset.reset",
                        "earliest",
                        "fetch.max.wait.ms",
                        10),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition(stream, 0)));
            assertThat(consumer.poll(Duration.ofSeconds(30)))
                    .extracting(record -> record.key() + " " + record.value())
                    .containsExactly("customer-7 paid");
        }
        Channel channel = server.connect().createChannel();
        channel.queueDeclare(
                "outward-work", true, false, false, Map.of("x-source-stream", stream, "x-stream-offset", "first"));
        assertThat(channel.basicGet("outward-work", true)
                        .getProps()
                        .getHeaders()
                        .get("x-key"))
                .hasToString("customer-7");
    }

    @Test
    void ofOtherProtocolsOnlyCommittedRecordsAreRead() throws Exception {
        String stream = create("inward", 1);
        Channel channel = server.connect().createChannel();
        channel.confirmSelect();
        channel.basicPublish("", stream, null, "amqp".getBytes(UTF_8));
        channel.waitForConfirmsOrDie();

        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of(
                        "bootstrap.servers",
                        TestServer.HOST + ":" + server.kafkaPort(),
                        "transactional.id",
                        "t",
                        "compression.type",
                        "gzip",
                        "retry.backoff.ms",
                        5),
                new StringSerializer(),
                new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(stream, "k", "aborted")).get();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(stream, "k", "keyed")).get();
            producer.send(new ProducerRecord<>(stream, "keyless")).get();
            assertThat(texts(getFirst(stream))).containsExactly("amqp");
            producer.commitTransaction();
        }

        assertThat(getFirst(stream).records())
                .extracting(
                        record -> record.partitionKey() + " " + record.data().asUtf8String())
                .containsExactly("inward amqp", "k keyed", "- keyless");
    }

    private List<String> from(String stream, String type, String sequenceNumber, Instant time) {
        return texts(get(iterator(
                stream,
                request -> request.shardIteratorType(type)
                        .startingSequenceNumber(sequenceNumber)
                        .timestamp(time))));
    }

    private Instant createdAt(String stream) {
        return kinesis.describeStream(request -> request.streamName(stream))
                .streamDescription()
                .streamCreationTimestamp();
    }
}
