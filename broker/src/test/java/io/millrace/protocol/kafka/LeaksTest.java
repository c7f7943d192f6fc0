package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However a connection ends, it gives back its buffers, its share of memory and the files that it was reading. */
class LeaksTest {
    private static final String TOPIC = "topic";
    private static final Duration CHECKPOINT = Duration.ofSeconds(6);
    private static final byte[] LARGE_PRODUCE = Wire.frame(Wire.produce(TOPIC, Wire.batch("x".repeat(200_000))), 12);
    private static final byte[] FETCH = Wire.frame(Wire.fetch(TOPIC, 0), 12);
    private static final byte[] ENDLESS_FETCH = Wire.frame(Wire.fetch(TOPIC, 2).setMaxWaitMs(Integer.MAX_VALUE), 12);

    private SteppedKafka kafka;

    @BeforeEach
    void start(@TempDir Path folder) {
        kafka = new SteppedKafka(folder, Map.of("kafka.connections.max.idle.ms", "120000"));
        kafka.ask(Wire.metadata(TOPIC), 12);
        kafka.ask(Wire.produce(TOPIC, Wire.batch("x".repeat(200_000))), 12);
        kafka.pass(CHECKPOINT);
        kafka.ask(Wire.produce(TOPIC, Wire.batch("in memory")), 12);
        assertThat(kafka.node().segments()).isNotEmpty();
    }

    @AfterEach
    void nothingIsLeft() {
        try (SteppedKafka ending = kafka) {
            ending.requireNoMemoryHeld();
            ending.ask(new DeleteTopicsRequestData().setTopicNames(List.of(TOPIC)), 5);
            ending.pass(CHECKPOINT.multipliedBy(3));
            assertThat(ending.node().segments()).as("pinned segments").isEmpty();
        }
    }

    @Test
    void aClientMayLeaveAtAnyStepOfAnyRequest() {
        FetchRequestData partlyUnknown = Wire.fetch(TOPIC, 0);
        partlyUnknown.setTopics(List.of(
                partlyUnknown.topics().get(0), Wire.fetch("unknown", 0).topics().get(0)));
        byte[] garbage = Wire.frame(ApiKeys.PRODUCE, 12, new byte[] {-1});
        List<byte[]> scripts = List.of(
                ENDLESS_FETCH,
                Wire.concat(FETCH, FETCH),
                Wire.frame(Wire.fetch(TOPIC, 1), 12),
                Wire.frame(Wire.fetch(TOPIC, 0).setMinBytes(1 << 30).setMaxWaitMs(60_000), 12),
                Wire.frame(partlyUnknown, 12),
                Wire.frame(Wire.listOffsets(TOPIC, 5), 5),
                Wire.concat(FETCH, garbage, FETCH),
                Arrays.copyOf(LARGE_PRODUCE, 100_000),
                Wire.concat(LARGE_PRODUCE, garbage),
                Wire.concat(FETCH, LARGE_PRODUCE));
        for (byte[] script : scripts) {
            for (int steps = 0; steps < 12; steps++) {
                SteppedKafka.Socket socket = kafka.connect();
                if (steps % 3 == 0) {
                    socket.stopReading();
                }
                socket.send(script);
                for (int step = 0; step < steps; step++) {
                    if (step % 2 == 0) {
                        kafka.node().step();
                    } else {
                        socket.runPendingTasks();
                    }
                }
                socket.hangUp();
                kafka.requireNoMemoryHeld();
            }
        }
    }

    @Test
    void aClientThatDoesNotReadGetsOneResponseAndThenTheDoor() {
        SteppedKafka.Socket socket = kafka.connect();
        socket.stopReading();
        Stream.generate(() -> FETCH).limit(100).forEach(socket::send);

        kafka.pass(Duration.ofSeconds(50));
        assertThat(kafka.bufferBytes()).isBetween(200_000L, 600_000L);
        assertThat(socket.config().isAutoRead()).isFalse();
        kafka.pass(Duration.ofSeconds(20));
        assertThat(socket.isOpen()).isFalse();
    }

    @Test
    void aRunOfSlowRequestsLeavesTheEventLoopToOthersAndThenGoesOn() {
        byte[] produce = Wire.frame(Wire.produce(TOPIC, Wire.batch("slow")), 12);
        SteppedKafka.Socket socket = kafka.connect(Duration.ofMillis(15));
        long startNanos = socket.eventLoop().ticker().nanoTime();

        socket.send(Wire.concat(Stream.generate(() -> produce).limit(10).toArray(byte[][]::new)));
        socket.runPendingTasks();

        assertThat(Duration.ofNanos(socket.eventLoop().ticker().nanoTime() - startNanos))
                .isEqualTo(Duration.ofMillis(45));
        kafka.pass(Duration.ofSeconds(5));
        assertThat(socket.responses()).hasSize(10);
    }

    @Test
    void aShareFetchWaitsNoLongerThanAConnectionMayBeIdle() {
        SteppedKafka.Socket socket = kafka.connect();
        socket.send(Wire.frame(
                new ShareFetchRequestData()
                        .setGroupId("group")
                        .setMemberId("stranger")
                        .setMaxRecords(1)
                        .setMaxWaitMs(Integer.MAX_VALUE),
                1));

        kafka.pass(Duration.ofSeconds(110));
        assertThat(socket.responses()).isEmpty();
        kafka.pass(Duration.ofSeconds(15));
        assertThat(socket.responses()).hasSize(1);
    }

    @Test
    void thoseWhoStallInLargeRequestsSoonMakeWayForOthers() {
        int size = kafka.node().kafkaSettings().maxRequestBytes();
        SteppedKafka.Socket stalled = kafka.connect();
        stalled.send(ByteBuffer.allocate(6).putInt(size).array());
        SteppedKafka.Socket waiting = kafka.connect();
        waiting.send(LARGE_PRODUCE);
        kafka.settle();
        assertThat(waiting.responses()).isEmpty();
        assertThat(kafka.ask(Wire.produce(TOPIC, Wire.batch("small")), 12).errorCounts())
                .containsOnlyKeys(Errors.NONE);

        kafka.pass(Duration.ofSeconds(20));

        assertThat(stalled.isOpen()).isFalse();
        assertThat(waiting.responses()).hasSize(1);
        waiting.hangUp();
    }

    @Test
    void aLargeRequestMayTrickleForAMinute() {
        SteppedKafka.Socket socket = kafka.connect();
        socket.send(Arrays.copyOf(LARGE_PRODUCE, 100));
        int seconds = 0;
        for (; socket.isOpen() && seconds < 100; seconds++) {
            socket.send(new byte[1]);
            kafka.pass(Duration.ofSeconds(1));
        }
        assertThat(seconds).isBetween(60, 66);
    }

    @Test
    void aClientThatHasLeftCannotKeepItsConnectionByALongPoll() {
        SteppedKafka.Socket socket = kafka.connect();
        socket.send(Wire.concat(ENDLESS_FETCH, FETCH));
        socket.stopSending();

        kafka.pass(Duration.ofSeconds(125));

        assertThat(socket.isOpen()).isFalse();
    }

    @Test
    void anIdleConnectionIsClosed() {
        SteppedKafka.Socket socket = kafka.connect();
        socket.send(Arrays.copyOf(FETCH, 10));

        kafka.pass(Duration.ofSeconds(115));
        assertThat(socket.isOpen()).isTrue();
        kafka.pass(Duration.ofSeconds(15));
        assertThat(socket.isOpen()).isFalse();
    }
}
