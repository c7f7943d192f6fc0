package io.millrace.protocol.aws.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import io.millrace.protocol.aws.AwsClients;
import io.millrace.protocol.aws.RawHttp;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.nio.netty.SdkEventLoopGroup;
import software.amazon.awssdk.services.kinesis.KinesisAsyncClient;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.Record;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardRequest;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardResponseHandler;

/** JSON, malformed CBOR, and HTTP/2. */
class KinesisWireTest extends KinesisFixture {
    private static final String TARGET = "X-Amz-Target: Kinesis_20131202.";

    private final SdkEventLoopGroup threads =
            SdkEventLoopGroup.builder().numberOfThreads(1).build();

    @AfterAll
    void stopThreads() {
        var unused = threads.eventLoopGroup().shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }

    @Test
    void jsonHasBase64AndCountsSeconds() throws IOException {
        String stream = create("json", 1);
        try (RawHttp http = new RawHttp(server)) {
            json(http, "PutRecord", "{'StreamName':'json','PartitionKey':'k','Data':'/wA='}");
            Record record = getFirst(stream).records().get(0);
            BigDecimal seconds =
                    BigDecimal.valueOf(record.approximateArrivalTimestamp().toEpochMilli(), 3);

            assertThat(record.data().asByteArray()).containsExactly(0xff, 0);
            assertThat(readAt(http, seconds).body())
                    .contains("\"ApproximateArrivalTimestamp\":" + seconds + ",\"Data\":\"/wA=\"");
            assertThat(readAt(http, seconds.add(new BigDecimal("0.001"))).body())
                    .contains("\"Records\":[]");
            RawHttp.Response refusal = json(http, "DescribeStream", "{'StreamName':'absent'}");
            assertThat(refusal.body()).contains("#ResourceNotFoundException");
            assertThat(refusal.headers()).containsEntry("content-type", "application/x-amz-json-1.1");
        }
    }

    @Test
    void cborPastALimitIsRefused() throws IOException {
        try (RawHttp http = new RawHttp(server)) {
            String member = "a16161";
            for (String hex : List.of(
                    member.repeat(17) + "00",
                    member + "9f" + "00".repeat(20_000) + "ff",
                    member + "5a7fffffff",
                    member + "7a7fffffff",
                    member + "c2591000" + "ff".repeat(4_096),
                    "80")) {
                assertThat(cbor(http, "ListStreams", HexFormat.of().parseHex(hex))
                                .body())
                        .contains("SerializationException");
            }
            assertThat(http.exchange("POST / HTTP/1.1\r\n" + TARGET + "PutRecords\r\nContent-Length: 15728641\r\n\r\n")
                            .status())
                    .isEqualTo(413);
        }
    }

    @Test
    void damagedCborIsAlwaysTheSendersFault() throws IOException {
        byte[] whole = new CBORMapper()
                .writeValueAsBytes(new TreeMap<>(Map.of(
                        "StreamName",
                        create("damaged", 1),
                        "Records",
                        List.of(new TreeMap<>(
                                Map.of("Data", new byte[3], "PartitionKey", "k", "ExplicitHashKey", "7"))))));
        SplittableRandom random = new SplittableRandom(1);
        try (RawHttp http = new RawHttp(server)) {
            for (int round = 0; round < 1_000; round++) {
                byte[] body = whole.clone();
                random.ints(2, 0, body.length).boxed().toList().forEach(at -> body[at] = (byte) random.nextInt());
                assertThat(cbor(http, "PutRecords", body).status())
                        .as(HexFormat.of().formatHex(body))
                        .isIn(200, 400);
            }
        }
    }

    @Test
    void overHttp2SmallAndLargeRequestsRunSideBySide() {
        String stream = create("multiplexed", 1);
        List<String> sent = IntStream.range(0, 100)
                .mapToObj(number -> number + "x".repeat(number % 10 == 0 ? 200_000 : 1))
                .toList();
        try (KinesisAsyncClient async = AwsClients.asyncKinesis(server, threads).build()) {
            sent.stream()
                    .map(text -> async.putRecords(
                            request -> request.streamName(stream).records(entry("k", text))))
                    .toList()
                    .forEach(CompletableFuture::join);

            List<String> read = new ArrayList<>();
            GetRecordsResponse page = GetRecordsResponse.builder()
                    .nextShardIterator(iterator(stream, request -> {}))
                    .build();
            do {
                String next = page.nextShardIterator();
                page = async.getRecords(request -> request.shardIterator(next)).join();
                read.addAll(texts(page));
            } while (page.millisBehindLatest() > 0);

            assertThat(read).containsExactlyInAnyOrderElementsOf(sent);
            assertThat(page.sdkHttpResponse().headers()).containsKey("x-http2-stream-id");
        }
    }

    @Test
    void overHttp2ARefusalLeavesTheConnectionUsable() {
        String stream = create("refusing", 1);
        List<PutRecordsRequestEntry> tooMuch = Collections.nCopies(16, entry("k", "x".repeat(1 << 20)));
        try (KinesisAsyncClient async = AwsClients.asyncKinesis(server, threads).build()) {
            assertThatThrownBy(async.putRecords(
                            request -> request.streamName(stream).records(tooMuch))::join)
                    .hasMessageContaining("Status Code: 413");
            assertThatThrownBy(async.subscribeToShard(
                            SubscribeToShardRequest.builder().build(),
                            SubscribeToShardResponseHandler.builder()
                                    .subscriber(event -> {})
                                    .build())::join)
                    .hasMessageContaining("enhanced fan-out");
            assertThat(async.listStreams().join().streamNames()).contains(stream);
        }
    }

    private static RawHttp.Response readAt(RawHttp http, BigDecimal seconds) throws IOException {
        return json(
                http,
                "GetRecords",
                json(
                                http,
                                "GetShardIterator",
                                "{'StreamName':'json','ShardId':'shardId-000000000000','ShardIteratorType':'AT_TIMESTAMP','Timestamp':"
                                        + seconds + "}")
                        .body());
    }

    private static RawHttp.Response json(RawHttp http, String action, String body) throws IOException {
        return http.exchange(RawHttp.post(
                "/", body.replace('\'', '"'), TARGET + action, "Content-Type: application/x-amz-json-1.1"));
    }

    private static RawHttp.Response cbor(RawHttp http, String action, byte[] body) throws IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        request.writeBytes(("POST / HTTP/1.1\r\n" + TARGET + action
                        + "\r\nContent-Type: application/x-amz-cbor-1.1\r\nContent-Length: " + body.length + "\r\n\r\n")
                .getBytes(UTF_8));
        request.writeBytes(body);
        http.send(request.toByteArray());
        return http.read();
    }
}
