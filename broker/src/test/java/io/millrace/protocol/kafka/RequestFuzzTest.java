package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.sim.Dice;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.CompressionType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** A build runs the seeds, and some changes to each. To fuzz: {@code JAZZER_FUZZ=1 mvn test -Dtest=RequestFuzzTest}. */
class RequestFuzzTest {
    private static final String TOPIC = "topic";

    private static SteppedKafka kafka;
    private static Uuid topicId;

    @BeforeAll
    static void start(@TempDir Path folder) {
        kafka = new SteppedKafka(folder, Map.of("kafka.max-partitions", "200", "kafka.delete.topic.enable", "false"));
        topicId = ((MetadataResponseData) kafka.ask(Wire.metadata(TOPIC), 12).data())
                .topics()
                .find(TOPIC)
                .topicId();
    }

    @AfterAll
    static void stop() {
        kafka.close();
    }

    /** Input that starts with 255 is a codec and a batch's records, which get a good checksum. Any other is a request. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void anyBytesGetAWholeResponseOrAreNamedAsBad(byte[] input) {
        byte[] request = Wire.sized(input == null ? new byte[0] : input);
        if (input != null && input.length >= 2 && input[0] == -1) {
            CompressionType codec = CompressionType.forId(Math.floorMod(input[1], CompressionType.values().length));
            request = Wire.frame(
                    Wire.produce(TOPIC, Forgery.around(codec, Arrays.copyOfRange(input, 2, input.length))), 12);
        }
        List<Throwable> failures = new ArrayList<>();
        SteppedKafka.Socket socket = kafka.connect();
        socket.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
                failures.add(Errors.maybeUnwrapException(failure));
                socket.hangUp();
            }
        });
        socket.send(request);
        kafka.settle();
        socket.hangUp();
        kafka.settle();

        for (Throwable failure : failures) {
            if (!(failure instanceof BadRequestException)) {
                throw new AssertionError(
                        "an internal error for " + HexFormat.of().formatHex(request), failure);
            }
        }
        assertThat(socket.responses()).hasSizeLessThan(2);
        assertThat(kafka.bufferBytes()).isZero();
    }

    @Test
    void soDoTheSeedsWithAFewBytesChanged() {
        Dice dice = new Dice(1);
        List<byte[]> seeds = seeds().toList();
        for (int left = Integer.getInteger("fuzz.changes", 1_500); left > 0; left--) {
            byte[] input = dice.among(seeds).clone();
            for (int changes = dice.between(1, 3); changes > 0; changes--) {
                input[dice.between(2, input.length - 1)] =
                        (byte) (int) dice.pick(0, 1, 2, 127, 128, 255, dice.below(256));
            }
            anyBytesGetAWholeResponseOrAreNamedAsBad(input);
        }
        kafka.requireNoMemoryHeld();
    }

    static Stream<byte[]> seeds() {
        MinimalRequest minimal = new MinimalRequest(TOPIC, topicId, 1, false);
        Stream<byte[]> requests = ((ApiVersionsResponseData)
                        kafka.ask(new ApiVersionsRequestData(), 0).data())
                .apiKeys().stream()
                        .map(range -> ApiKeys.forId(range.apiKey()))
                        .flatMap(api -> Stream.of(
                                minimal.frame(api, api.oldestVersion()), minimal.frame(api, api.latestVersion(false))))
                        .map(frame -> Arrays.copyOfRange(frame, Integer.BYTES, frame.length));
        Stream<byte[]> batches = Stream.of(CompressionType.values()).map(codec -> {
            byte[] batch = Wire.batch(Compression.of(codec).build(), "value ".repeat(5));
            return Wire.concat(new byte[] {-1, codec.id}, Arrays.copyOfRange(batch, Forgery.RECORDS, batch.length));
        });
        return Stream.concat(requests, batches);
    }
}
