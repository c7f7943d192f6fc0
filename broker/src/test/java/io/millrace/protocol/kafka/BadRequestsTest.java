package io.millrace.protocol.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.millrace.server.TestServer;
import io.millrace.sim.Dice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each gets Kafka's error or a closed connection, leaves nothing behind, and does not disturb another client. */
class BadRequestsTest extends KafkaFixture {
    private static final int MAX_REQUEST_BYTES = 16 << 20;
    private static final int MAX_INFLATED_BYTES = 100_000;
    private static final byte[] GOOD = Wire.batch("a", "b", "c");
    private static final byte[] HUGE_VARINT = {-1, -1, -1, -1, 7};

    private String topic;
    private RawClient client;
    private RawClient bystander;

    @Override
    protected String[] settings() {
        return new String[] {
            "kafka.socket.request.max.bytes=" + MAX_REQUEST_BYTES, "kafka.max-inflated-size=" + MAX_INFLATED_BYTES
        };
    }

    @BeforeEach
    void connect() throws IOException {
        topic = fresh("topic");
        client = closedLater(new RawClient(server.kafkaPort()));
        bystander = closedLater(new RawClient(server.kafkaPort()));
        bystander.create(topic);
    }

    Stream<Arguments> badBatches() {
        byte[] flipped = GOOD.clone();
        flipped[flipped.length - 2] ^= 1;
        byte[] snappyHeader = Arrays.copyOfRange(
                Wire.batch(Compression.snappy().build(), "x"), Forgery.RECORDS, Forgery.RECORDS + 16);
        return Stream.of(
                arguments("a bad checksum", flipped, Errors.CORRUPT_MESSAGE),
                arguments("half a header", Forgery.of(Arrays.copyOf(GOOD, 30), batch -> {}), Errors.CORRUPT_MESSAGE),
                invalid("no bytes", new byte[0]),
                invalid("cut short", Arrays.copyOf(GOOD, GOOD.length - 1)),
                invalid("two batches", Wire.concat(GOOD, GOOD)),
                invalid("a huge length", Forgery.of(GOOD, batch -> batch.putInt(Forgery.LENGTH, Integer.MAX_VALUE))),
                invalid("a negative length", Forgery.of(GOOD, batch -> batch.putInt(Forgery.LENGTH, -1))),
                invalid("an old format", Forgery.of(GOOD, batch -> batch.put(Forgery.MAGIC, (byte) 1))),
                invalid("too few records", counting(GOOD, 4)),
                invalid("too many records", counting(GOOD, 2)),
                invalid("a huge count", counting(GOOD, Integer.MAX_VALUE)),
                invalid("no records", counting(Arrays.copyOf(GOOD, Forgery.RECORDS), 0)),
                invalid(
                        "a compressed batch's count",
                        counting(Wire.batch(Compression.gzip().build(), "a", "b"), 3)),
                invalid(
                        "more offsets than records",
                        Forgery.of(GOOD, batch -> batch.putInt(Forgery.LAST_OFFSET_DELTA, 1_000))),
                invalid("a record out of turn", Forgery.of(GOOD, batch -> batch.put(Forgery.RECORDS + 3, (byte) 2))),
                invalid("a record's length", Forgery.of(GOOD, batch -> batch.put(Forgery.RECORDS, (byte) 100))),
                invalid(
                        "a huge value",
                        Forgery.around(CompressionType.NONE, new byte[] {18, 0, 0, 0, 1, -2, -1, -1, -1, 15})),
                invalid(
                        "a huge count of headers",
                        Forgery.around(CompressionType.NONE, new byte[] {20, 0, 0, 0, 1, 1, -2, -1, -1, -1, 15})),
                invalid("an unknown codec", Forgery.of(GOOD, batch -> batch.putShort(Forgery.ATTRIBUTES, (short) 7))),
                invalid("a control batch", Forgery.of(GOOD, batch -> batch.putShort(Forgery.ATTRIBUTES, (short) 0x20))),
                invalid(
                        "a producer without a sequence",
                        Forgery.of(GOOD, batch -> batch.putLong(Forgery.PRODUCER_ID, 7))),
                arguments(
                        "the broker's timestamp type",
                        Forgery.of(GOOD, batch -> batch.putShort(Forgery.ATTRIBUTES, (short) 8)),
                        Errors.INVALID_TIMESTAMP),
                arguments(
                        "a transaction without its id",
                        Wire.numberedBatch(7, 0, 0, true, "a"),
                        Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED),
                arguments("over max.message.bytes", Wire.batch("x".repeat(1_100_000)), Errors.MESSAGE_TOO_LARGE),
                arguments(
                        "plain snappy that claims 2 GB",
                        Forgery.around(CompressionType.SNAPPY, HUGE_VARINT),
                        Errors.MESSAGE_TOO_LARGE),
                arguments(
                        "a block of snappy that claims 2 GB",
                        Forgery.around(CompressionType.SNAPPY, Wire.concat(snappyHeader, Wire.sized(HUGE_VARINT))),
                        Errors.MESSAGE_TOO_LARGE),
                invalid(
                        "a block of snappy that is not there",
                        Forgery.around(CompressionType.SNAPPY, Wire.concat(snappyHeader, new byte[] {127, 0, 0, 0}))),
                invalid(
                        "snappy that holds more than it claims",
                        Forgery.around(CompressionType.SNAPPY, new byte[] {1, 8, 1, 2, 3})));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badBatches")
    void aBadBatchIsRefusedAndItsConnectionGoesOn(String what, byte[] batch, Errors error) throws IOException {
        assertThat(produce(batch)).as(what).isEqualTo(error);
        assertThat(client.produce(topic, "next").baseOffset()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "snappy", "lz4", "zstd"})
    void aBatchMayInflateUpToTheLimit(String name) throws IOException {
        Compression codec = Compression.of(name).build();
        byte[] good = Wire.batch(codec, "x".repeat(MAX_INFLATED_BYTES - 100));

        assertThat(produce(Wire.batch(codec, "x".repeat(MAX_INFLATED_BYTES)))).isEqualTo(Errors.MESSAGE_TOO_LARGE);
        assertThat(produce(Forgery.around(codec.type(), "not what it says".getBytes(UTF_8))))
                .isEqualTo(Errors.INVALID_RECORD);
        assertThat(produce(Forgery.of(Arrays.copyOf(good, good.length - 12), batch -> {})))
                .isEqualTo(Errors.INVALID_RECORD);
        assertThat(produce(good)).isEqualTo(Errors.NONE);
    }

    Stream<Arguments> requestsWithoutAnswer() {
        byte[] metadata = Wire.body(Wire.metadata("topic"), 12);
        return Stream.of(
                arguments("HTTP", "GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8)),
                arguments("a negative size", start(-1, ApiKeys.METADATA.id)),
                arguments("a size of nothing", start(0, ApiKeys.METADATA.id)),
                arguments("an oversized produce request", start(MAX_REQUEST_BYTES + 1, ApiKeys.PRODUCE.id)),
                arguments("another oversized request", start(MAX_REQUEST_BYTES / 4 + 1, ApiKeys.METADATA.id)),
                arguments("an unknown API", Wire.concat(start(10, 9_999), new byte[8])),
                arguments("an API between brokers", Wire.frame(ApiKeys.VOTE, 0, new byte[0])),
                arguments("a future version", Wire.frame(ApiKeys.METADATA, 99, metadata)),
                arguments("a retired version", Wire.frame(ApiKeys.FETCH, 0, new byte[16])),
                arguments("a body cut short", Wire.frame(ApiKeys.METADATA, 12, Arrays.copyOf(metadata, 20))),
                arguments("garbage", Wire.frame(ApiKeys.FETCH, 12, new Dice(1).bytes(200))),
                arguments("a huge count", Wire.frame(ApiKeys.METADATA, 1, new byte[] {127, -1, -1, -1})),
                arguments("a huge compact count", Wire.frame(ApiKeys.METADATA, 12, HUGE_VARINT)),
                arguments(
                        "a true count of too many items",
                        Wire.frame(
                                ApiKeys.METADATA,
                                1,
                                ByteBuffer.allocate(2_200_004).putInt(1_100_000).array())),
                arguments("a header with too many tags", headerWithTags(1_100_000)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("requestsWithoutAnswer")
    void aRequestThatCannotBeAnsweredClosesOnlyItsConnection(String what, byte[] bytes) throws IOException {
        assertThat(client.isClosedBy(bytes)).as(what).isTrue();
        assertThat(bystander.produce(topic, "next").baseOffset()).isZero();
    }

    @Test
    void aFutureVersionOfApiVersionsLearnsWhichToTry() throws IOException {
        client.send(Wire.frame(ApiKeys.API_VERSIONS, 99, new byte[] {1, 2, 3}));

        var response = (ApiVersionsResponseData)
                client.receive(ApiKeys.API_VERSIONS, 0).data();
        assertThat(response.errorCode()).isEqualTo(Errors.UNSUPPORTED_VERSION.code());
        assertThat(response.apiKeys().find(ApiKeys.API_VERSIONS.id).maxVersion())
                .isEqualTo(ApiKeys.API_VERSIONS.latestVersion(false));
    }

    @Test
    void withoutAcksSuccessIsSilentAndFailureHangsUp() throws IOException {
        client.send(withoutAcks(topic, GOOD));
        assertThat(client.produce(topic, "next").baseOffset()).isEqualTo(3);

        assertThat(client.isClosedBy(withoutAcks(topic, counting(GOOD, 4)))).isTrue();
        assertThat(bystander.isClosedBy(withoutAcks("unknown", GOOD))).isTrue();
    }

    @Test
    void wholeRequestsCountAfterTheirSenderHasLeftAndHalfOnesDoNot() throws IOException {
        byte[] request = withoutAcks(topic, GOOD);
        client.send(Wire.concat(request, request, Arrays.copyOf(request, request.length - 1)));
        client.stopSending();

        assertThat(client.isClosedBy(new byte[0])).isTrue();
        assertThat(bystander.produce(topic, "next").baseOffset()).isEqualTo(6);
    }

    @Test
    void whatAVersionOrAFieldForbidsIsNamed() throws IOException {
        assertThat(client.produce(Wire.produce(topic, GOOD).setAcks((short) 2), 3)
                        .errorCode())
                .isEqualTo(Errors.INVALID_REQUIRED_ACKS.code());
        assertThat(client.produce(
                                Wire.produce(
                                        topic, Wire.batch(Compression.zstd().build(), "x")),
                                6)
                        .errorCode())
                .isEqualTo(Errors.UNSUPPORTED_COMPRESSION_TYPE.code());
        assertThat(client.fetch(topic, 1).errorCode()).isEqualTo(Errors.OFFSET_OUT_OF_RANGE.code());
        assertThat(client.fetch(topic, -5).errorCode()).isEqualTo(Errors.OFFSET_OUT_OF_RANGE.code());
        assertThat(client.ask(Wire.listOffsets(topic, 1, 2), 5).errorCounts()).containsOnlyKeys(Errors.INVALID_REQUEST);
    }

    @Test
    void topicsAreCreatedOnFirstUseOnlyUpToTheCap(@TempDir Path data) throws IOException {
        try (TestServer capped = new TestServer(data, "kafka.max-auto-created-topics=2");
                RawClient greedy = new RawClient(capped.kafkaPort())) {
            assertThat(greedy.create("a", "no good", "b", "c").topics())
                    .extracting(each -> Errors.forCode(each.errorCode()))
                    .containsExactly(Errors.NONE, Errors.INVALID_TOPIC_EXCEPTION, Errors.NONE, Errors.POLICY_VIOLATION);
            assertThat(greedy.produce("b", "x").errorCode()).isZero();
            assertThat(greedy.produce("c", "x").errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        }
    }

    @Test
    void clientsThatStallOrDoNotReadHoldNobodyUp() throws IOException {
        String large = "x".repeat(900_000);
        bystander.produce(topic, large);
        for (int left = 200; left > 0; left--) {
            client.beginFetch(topic, 0);
        }
        closedLater(new RawClient(server.kafkaPort())).send(start(MAX_REQUEST_BYTES, ApiKeys.PRODUCE.id));

        assertThat(bystander.produce(topic, large).baseOffset()).isEqualTo(1);
        assertThat(bystander.fetch(topic, 1).records().sizeInBytes()).isGreaterThan(large.length());
    }

    private Errors produce(byte[] batch) throws IOException {
        return Errors.forCode(client.produce(Wire.produce(topic, batch), RawClient.PRODUCE_VERSION)
                .errorCode());
    }

    private static Arguments invalid(String what, byte[] batch) {
        return arguments(what, batch, Errors.INVALID_RECORD);
    }

    private static byte[] counting(byte[] good, int count) {
        return Forgery.of(
                good, batch -> batch.putInt(Forgery.COUNT, count).putInt(Forgery.LAST_OFFSET_DELTA, count - 1));
    }

    private static byte[] withoutAcks(String topic, byte[] batch) {
        return Wire.frame(Wire.produce(topic, batch).setAcks((short) 0), RawClient.PRODUCE_VERSION);
    }

    private static byte[] start(int size, int api) {
        return ByteBuffer.allocate(6).putInt(size).putShort((short) api).array();
    }

    /** Each takes two bytes to send, and far more to hold. */
    private static byte[] headerWithTags(int count) {
        ByteBuffer header = ByteBuffer.allocate(15 + 2 * count)
                .putShort(ApiKeys.METADATA.id)
                .putShort((short) 12)
                .putInt(1)
                .putShort((short) 0);
        ByteUtils.writeUnsignedVarint(count, header);
        return Wire.sized(Wire.concat(
                Arrays.copyOf(header.array(), header.position() + 2 * count), Wire.body(Wire.metadata(), 12)));
    }
}
