package io.millrace.protocol.aws.kinesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.protocol.aws.AwsClients;
import io.millrace.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.GetShardIteratorRequest;
import software.amazon.awssdk.services.kinesis.model.KinesisException;
import software.amazon.awssdk.services.kinesis.model.PutRecordResponse;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;

/** A server, and the SDK's blocking client, which speaks CBOR over HTTP/1.1. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class KinesisFixture {
    TestServer server;
    KinesisClient kinesis;

    @BeforeAll
    void start(@TempDir Path data) {
        server = new TestServer(data);
        kinesis = AwsClients.of(KinesisClient.builder(), server);
    }

    @AfterAll
    void stop() {
        kinesis.close();
        server.close();
    }

    static PutRecordsRequestEntry entry(String key, String data) {
        return PutRecordsRequestEntry.builder()
                .partitionKey(key)
                .data(SdkBytes.fromUtf8String(data))
                .build();
    }

    static List<String> texts(GetRecordsResponse response) {
        return response.records().stream()
                .map(record -> record.data().asUtf8String())
                .toList();
    }

    static void assertRefused(String code, String words, ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        KinesisException.class,
                        error -> assertThat(error.awsErrorDetails().errorCode()).isEqualTo(code));
    }

    String create(String stream, int shards) {
        kinesis.createStream(request -> request.streamName(stream).shardCount(shards));
        return stream;
    }

    PutRecordResponse put(String stream, String key, String data) {
        return kinesis.putRecord(
                request -> request.streamName(stream).partitionKey(key).data(SdkBytes.fromUtf8String(data)));
    }

    /** In the first shard and at its start, unless the choices differ. */
    String iterator(String stream, Consumer<GetShardIteratorRequest.Builder> choices) {
        return kinesis.getShardIterator(request -> request.streamName(stream)
                        .shardId("shardId-000000000000")
                        .shardIteratorType(ShardIteratorType.TRIM_HORIZON)
                        .applyMutation(choices))
                .shardIterator();
    }

    GetRecordsResponse get(String iterator) {
        return kinesis.getRecords(request -> request.shardIterator(iterator));
    }

    GetRecordsResponse getFirst(String stream) {
        return get(iterator(stream, request -> {}));
    }
}
