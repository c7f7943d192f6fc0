package io.millrace.protocol.amqp10;

import static io.millrace.protocol.amqp10.Frames.concat;
import static io.millrace.protocol.amqp10.Frames.credit;
import static io.millrace.protocol.amqp10.Frames.frame;
import static io.millrace.protocol.amqp10.Frames.outcome;
import static io.millrace.protocol.amqp10.Frames.receiver;
import static io.millrace.protocol.amqp10.Frames.sender;
import static io.millrace.protocol.amqp10.Frames.transfer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.node.Authenticator;
import io.millrace.protocol.amqp091.SteppedBroker;
import io.millrace.protocol.shared.Sockets;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.TerminusDurability;
import org.apache.qpid.protonj2.types.messaging.TerminusExpiryPolicy;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** A build runs the seeds, and seeded changes to them. To fuzz: {@code JAZZER_FUZZ=1 mvn test -Dtest=FramesFuzzTest}. */
class FramesFuzzTest {
    private static final int CHANGES = Integer.getInteger("fuzz.changes", 210);
    private static final byte[] OPENING = Frames.opening(new Open());

    private static SteppedBroker broker;
    private static Amqp10Server server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        broker = new SteppedBroker(folder);
        server = new Amqp10Server(
                new Amqp10Settings("Millrace", "4.2.5", 60, 128 << 10, 2047, 1 << 20, 1 << 20, Duration.ofSeconds(10)),
                broker.node(),
                Authenticator.only("guest", "guest"),
                new Sockets(100));
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    /** Input that starts like a protocol header is a whole connection, and any other follows the begin of a session. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void anyBytesGetWholeFramesAndNoHangUpWithoutAWord(byte[] input) throws IOException {
        check(input == null ? new byte[0] : input);
    }

    @Test
    void soDoGoodFramesWithAFewBytesChanged() throws IOException {
        Random random = new Random(1);
        List<byte[]> seeds = seeds().toList();
        for (int i = 0; i < CHANGES; i++) {
            byte[] input = seeds.get(i % seeds.size()).clone();
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                input[random.nextInt(input.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt() : 0x40 + random.nextInt(6));
            }
            check(input);
        }
    }

    private static void check(byte[] input) throws IOException {
        EmbeddedChannel socket = new EmbeddedChannel(new ChannelInitializer<EmbeddedChannel>() {
            @Override
            protected void initChannel(EmbeddedChannel accepted) {
                accepted.freezeTime();
                accepted.pipeline().addLast(server.serve(accepted));
            }
        });
        try {
            List<Object> answers = talk(socket, input.length > 0 && input[0] == 'A' ? input : concat(OPENING, input));

            assertThat(answers.toString()).doesNotContain(Condition.INTERNAL_ERROR.symbol);
            // An exception that nothing expects closes the socket at once.
            if (!socket.isOpen() && answers.stream().anyMatch(Begin.class::isInstance)) {
                assertThat(answers).last().isInstanceOf(Close.class);
            }
        } finally {
            socket.finishAndReleaseAll();
            broker.pass(Duration.ofMillis(10));
        }
    }

    /** The server answers each frame before it gets the next, or no transfer would find credit. */
    private static List<Object> talk(EmbeddedChannel socket, byte[] input) throws IOException {
        for (int at = 0, size; at < input.length && socket.isOpen(); at += size) {
            int left = input.length - at;
            size = left < 8
                    ? left
                    : input[at] == 'A'
                            ? 8
                            : Math.min(left, Math.max(8, ByteBuffer.wrap(input).getInt(at)));
            socket.writeInbound(Unpooled.copiedBuffer(input, at, size));
            do {
                socket.runPendingTasks();
            } while (broker.work());
        }
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        for (ByteBuf part = socket.readOutbound(); part != null; part = socket.readOutbound()) {
            part.readBytes(sent, part.readableBytes()).release();
        }
        List<Object> answers = new ArrayList<>();
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(sent.toByteArray()));
        while (in.available() > 0) {
            answers.add(Frames.read(in).performative());
        }
        answers.removeIf(Objects::isNull);
        return answers;
    }

    static Stream<byte[]> seeds() {
        SaslInit login = new SaslInit()
                .setMechanism(Symbol.valueOf("PLAIN"))
                .setInitialResponse(new Binary("\0guest\0guest".getBytes(UTF_8)));
        return Stream.of(
                concat(
                        Frames.SASL_HEADER,
                        Frames.around(FrameReader.SASL_FRAME, Codec.encodeSasl(login)),
                        OPENING,
                        frame(new Close())),
                settlements(),
                transaction(),
                subscription(),
                concat(
                        frame(receiver(0, new Source().setAddress("q").setDistributionMode(Symbol.valueOf("copy")))),
                        frame(credit(0, 2).setDrain(true)),
                        frame(receiver(1, new Source().setDynamic(true))),
                        frame(receiver(
                                2,
                                new Source().setAddress("q").setFilter(Map.of(Symbol.valueOf(Filters.SESSION), "g"))))),
                request(
                        Management.ADDRESS,
                        new Properties().setReplyTo("me").setSubject("PUT").setTo("/queues/m"),
                        new AmqpValue<>(Map.of("durable", true, "arguments", Map.of("x-max-length", 2)))),
                request(
                        "q/$management",
                        new Properties().setReplyTo("me"),
                        new ApplicationProperties(Map.of("operation", "com.microsoft:peek-message")),
                        new AmqpValue<>(Map.of("from-sequence-number", 1L, "message-count", 2))));
    }

    private static byte[] settlements() {
        return concat(
                frame(sender(0, "q")),
                frame(transfer(0, 0), new Header().setDurable(true).setTimeToLive(50), new AmqpValue<>("m")),
                frame(transfer(0, 1).setMore(true), new Properties().setGroupId("g")),
                frame(new Transfer().setHandle(0), new Data(new byte[3])),
                frame(receiver(1, new Source().setAddress("/queues/q"))),
                frame(credit(1, 3).setEcho(true)),
                frame(outcome(0, new Modified(true, false, Map.of(Symbol.valueOf("x-note"), 1)))),
                frame(outcome(1, new Rejected(new ErrorCondition("a:b", "c")))
                        .setLast(2)
                        .setSettled(true)),
                frame(new Detach().setHandle(1).setClosed(true)),
                frame(new End()));
    }

    private static byte[] transaction() {
        Binary id = new Binary(ByteBuffer.allocate(8).putLong(1).array());
        return concat(
                frame(sender(0, null).setCoordinator(new Coordinator())),
                frame(transfer(0, 0), new AmqpValue<>(new Declare())),
                frame(sender(1, null)),
                frame(
                        transfer(1, 1).setState(new TransactionalState().setTxnId(id)),
                        new Properties().setTo("t"),
                        new AmqpValue<>(1)),
                frame(receiver(2, new Source().setAddress("t"))),
                frame(credit(2, 2)),
                frame(outcome(0, new TransactionalState().setTxnId(id).setOutcome(Accepted.getInstance()))),
                frame(transfer(0, 2), new AmqpValue<>(new Discharge().setTxnId(id))));
    }

    private static byte[] subscription() {
        Object selector = new UnknownDescribedType(Symbol.valueOf("apache.org:selector-filter:string"), "a > 1");
        Source source = new Source()
                .setAddress("news")
                .setCapabilities(Symbol.valueOf("topic"), Capabilities.SHARED)
                .setDurable(TerminusDurability.UNSETTLED_STATE)
                .setExpiryPolicy(TerminusExpiryPolicy.NEVER)
                .setFilter(Map.of(Symbol.valueOf("f"), selector));
        return concat(
                frame(receiver(0, source)),
                frame(credit(0, 1)),
                frame(sender(1, "/topic/news")),
                frame(transfer(1, 0).setSettled(true), new ApplicationProperties(Map.of("a", 2)), new AmqpValue<>("m")),
                frame(new Detach().setHandle(0).setClosed(true)));
    }

    private static byte[] request(String node, Object... sections) {
        return concat(
                frame(sender(0, node)),
                frame(receiver(1, new Source().setAddress(node))),
                frame(credit(1, 1)),
                Frames.around(FrameReader.AMQP_FRAME, concat(Frames.encode(transfer(0, 0)), Frames.encode(sections))));
    }
}
