package io.millrace.protocol.amqp091;

import static io.millrace.protocol.amqp091.SteppedBroker.RESERVE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.message.Fields;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.protocol.amqp091.SteppedBroker.Peer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What depends on the order of events, or on the disk and the clock, shown a step at a time. */
class FlowTest {
    private static final Frame[] MESSAGE = {Frame.publish(1, "q"), Frame.header(1, 1), Frame.body(1, 1)};

    private SteppedBroker broker;
    private Peer publisher;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        broker = new SteppedBroker(folder);
        publisher = confirming(broker.open(0));
    }

    @AfterEach
    void stop() {
        publisher.close();
        broker.close();
    }

    @Test
    void aBlockedPublishGoesOnOnceTheDiskHasRoom() throws IOException {
        broker.setFreeBytes(RESERVE_BYTES - 1);
        assertThat(publisher.send(MESSAGE)).containsExactly("connection.blocked");

        broker.setFreeBytes(RESERVE_BYTES);
        assertThat(publisher.receive()).containsExactly("connection.unblocked", "basic.ack");
    }

    @Test
    void aWorkerThatAlsoConsumesMayUseHalfOfTheReserve() throws IOException {
        publisher.send(Frame.declare("work", Fields.EMPTY), Frame.consume("work", ""));

        broker.setFreeBytes(RESERVE_BYTES / 2);
        assertThat(publisher.send(MESSAGE)).containsExactly("basic.ack");
        broker.setFreeBytes(RESERVE_BYTES / 2 - 1);
        assertThat(publisher.send(MESSAGE)).containsExactly("connection.blocked");
    }

    @Test
    void aWorkerGoesOnWhereOtherConsumersAreBlocked() throws IOException {
        publisher.send(Frame.declare("work", Fields.EMPTY));
        publisher.send(Frame.publish(1, "work"), Frame.header(1, 1), Frame.body(1, 1));
        broker.setFreeBytes(RESERVE_BYTES / 4);
        assertThat(publisher.send(Frame.consume("work", ""))).contains("basic.deliver");

        assertThat(publisher.send(MESSAGE)).containsExactly("basic.ack");
        publisher.send(MESSAGE);
        publisher.send(MESSAGE);
        assertThat(publisher.send(MESSAGE)).doesNotContain("basic.ack");
    }

    @Test
    void anOpenTransactionThatFillsItsBudgetHoldsUpNoOtherLargeMessage() throws IOException {
        int size = 100_000;
        try (Peer idle = broker.open(0)) {
            for (int channel = 2; channel < 35; channel++) {
                idle.send(Frame.openChannel(channel), Frame.method(channel, Method.TX_SELECT));
                for (int i = 0; i < 10; i++) {
                    idle.send(Frame.publish(channel, "q"), Frame.header(channel, size), Frame.body(channel, size));
                }
            }

            publisher.send(Frame.publish(1, "q"), Frame.header(1, 8L * size));
            List<String> answers =
                    publisher.send(Collections.nCopies(8, Frame.body(1, size)).toArray(Frame[]::new));
            assertThat(answers).containsExactly("basic.ack");
        }
    }

    @Test
    void trafficOnAnotherChannelDoesNotExcuseAStalledMessage() throws IOException {
        publisher.send(Frame.openChannel(2), Frame.publish(2, "q"), Frame.header(2, 100_000));

        publisher.keepSilent(Duration.ofSeconds(40));
        publisher.send(Frame.publish(1, "q"), Frame.header(1, 0));
        publisher.keepSilent(Duration.ofSeconds(21));
        assertThat(publisher.isOpen()).isFalse();
    }

    @Test
    void anUnfinishedMessageOnAnotherChannelIsNoWayPastALowDisk() throws IOException {
        publisher.send(Frame.openChannel(2), Frame.publish(2, "q"), Frame.header(2, 100_000));
        broker.setFreeBytes(RESERVE_BYTES - 1);
        assertThat(publisher.send(MESSAGE)).containsExactly("connection.blocked");

        broker.setFreeBytes(RESERVE_BYTES);
        assertThat(publisher.receive()).containsExactly("connection.unblocked", "basic.ack");
    }

    @Test
    void aClientIsUnblockedEvenIfItsWaitingPublishWasDropped() throws IOException {
        broker.setFreeBytes(RESERVE_BYTES - 1);
        List<String> answers =
                publisher.send(Frame.about("missing", Method.QUEUE_PURGE, new FieldWriter().octet(0)), MESSAGE[0]);
        assertThat(answers)
                .hasSize(2)
                .startsWith("connection.blocked")
                .last()
                .asString()
                .startsWith("channel.close 404");

        broker.setFreeBytes(RESERVE_BYTES);
        assertThat(publisher.receive()).containsExactly("connection.unblocked");
    }

    @Test
    void aBlockedClientIsNotTimedOutForItsSilence() throws IOException {
        try (Peer blocked = broker.open(1)) {
            broker.setFreeBytes(RESERVE_BYTES - 1);
            blocked.send(MESSAGE);

            assertThat(blocked.keepSilent(Duration.ofSeconds(10))).containsOnly("heartbeat");
            assertThat(blocked.isOpen()).isTrue();
        }
    }

    @Test
    void heartbeatsKeepAnIdleClientConnected() throws IOException {
        try (Peer idle = broker.open(1)) {
            for (int i = 0; i < 5; i++) {
                idle.keepSilent(Duration.ofSeconds(2));
                idle.send(new Frame(Frames.HEARTBEAT, 0, new byte[0]));
            }
            assertThat(idle.isOpen()).isTrue();

            idle.keepSilent(Duration.ofSeconds(3));
            assertThat(idle.isOpen()).isFalse();
        }
    }

    @Test
    void aClientThatStallsWithinALargeMessageIsDropped() throws IOException {
        publisher.send(Frame.publish(1, "q"), Frame.header(1, 100_000), Frame.body(1, 10));

        publisher.keepSilent(Duration.ofSeconds(59));
        assertThat(publisher.isOpen()).isTrue();
        publisher.keepSilent(Duration.ofSeconds(2));
        assertThat(publisher.isOpen()).isFalse();
    }

    @Test
    void aClientThatRepeatsItsCloseAndNeverReadsPilesUpNoAnswers() throws IOException {
        AtomicLong unsent = publisher.stopReading();
        for (int i = 0; i < 10; i++) {
            publisher.send(Frame.close(0));
        }

        assertThat(unsent).hasValue(Frame.bytes(Frame.method(0, Method.CONNECTION_CLOSE_OK)).length);
    }

    @Test
    void framesMayBeSplitAtAnyByte() throws IOException {
        List<String> answers = new ArrayList<>();
        try (Peer slow = broker.connect()) {
            byte[] frames = Frame.bytes(Frame.declare("q", Fields.EMPTY), Frame.consume("q", ""));
            for (byte one : Frame.concat(Frame.opening(0), Frame.concat(frames, Frame.bytes(MESSAGE)))) {
                answers.addAll(slow.send(new byte[] {one}));
            }
        }

        assertThat(answers).endsWith("basic.consume-ok", "basic.deliver", "header", "body");
    }

    private static Peer confirming(Peer peer) throws IOException {
        peer.send(Frame.method(1, Method.CONFIRM_SELECT, new FieldWriter().octet(0)));
        return peer;
    }
}
