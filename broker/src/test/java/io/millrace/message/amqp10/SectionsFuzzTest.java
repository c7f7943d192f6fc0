package io.millrace.message.amqp10;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.message.amqp091.BasicProperties;
import io.millrace.message.amqp091.BrokerHeaders;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.AmqpSequence;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.DeliveryAnnotations;
import org.apache.qpid.protonj2.types.messaging.Footer;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.provider.MethodSource;

/** A build runs the seeds. To fuzz: {@code JAZZER_FUZZ=1 mvn test -Dtest=SectionsFuzzTest}. */
class SectionsFuzzTest {
    /** The engine and the journal rely on it: what the door lets in never fails later. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void aMessageIsRefusedOrSurvivesEveryRewrite(byte[] input) {
        byte[] wire = input == null ? new byte[0] : input;
        Sections.Split sent;
        try {
            sent = admit(wire);
        } catch (MalformedException refused) {
            return;
        }
        Fields headers = sent.sections().headers();
        Encoder stored = new Encoder();
        headers.write(stored);
        assertThat(Fields.read(new Decoder(stored.toArray()))).isEqualTo(headers);

        Address address = new Address("", "q");
        Envelope envelope =
                new Envelope(Format.AMQP_10, address, 0, 5, sent.sections().bytes());
        Sections.Split delivered = deliver(envelope, sent.body(), Fields.EMPTY, null);
        assertThat(delivered.body()).isEqualTo(sent.body());
        assertThat(delivered.sections().properties()).isEqualTo(sent.sections().properties());
        assertThat(delivered.sections().headers()).isEqualTo(headers);

        Envelope dead = envelope.died("q", Death.Reason.EXPIRED, 0, address);
        Sections.Split letter = deliver(dead, sent.body(), Fields.EMPTY.with("x-exchange", Value.of("e")), "1");
        assertThat(letter.sections().properties().id()).isNotNull();
        assertThat(letter.sections().properties().group())
                .isEqualTo(sent.sections().properties().group());
        assertThat(letter.body()).isEqualTo(sent.body());
        assertThat(letter.sections().headers().entries()).containsKeys(Deaths.ANNOTATION, "x-exchange");
        assertThat(BasicProperties.parse(BrokerHeaders.apply(dead, 1)).headers().entries())
                .containsKey("x-death");
    }

    private static Sections.Split admit(byte[] wire) {
        Sections.Split split = Sections.split(wire, 0, wire.length);
        var unusedHeader = split.sections().header();
        var unusedProperties = split.sections().properties();
        var unusedHeaders = split.sections().headers();
        return split;
    }

    private static Sections.Split deliver(
            Envelope envelope, byte[] body, Fields annotations, @Nullable String spareId) {
        Rendering rendering =
                Rendering.of(new Message(envelope, new Body.InMemory(body)), true, 1, annotations, spareId);
        return admit(ByteBuffer.allocate(rendering.head().length + body.length + rendering.tail().length)
                .put(rendering.head())
                .put(body)
                .put(rendering.tail())
                .array());
    }

    static Stream<byte[]> seeds() {
        Map<Symbol, Object> annotations = Map.of(Symbol.valueOf("x-list"), List.of(1, Map.of("k", new String[] {"é"})));
        Map<String, Object> typed = Map.of("l", -1L, "u", UnsignedLong.valueOf(-1), "d", 2.5, "c", 'c', "b", true);
        Properties properties = new Properties()
                .setMessageId(new UUID(1, 2))
                .setCorrelationId(new Binary(new byte[] {1}))
                .setReplyTo("/queues/a%20b")
                .setContentType("a/b")
                .setCreationTime(1)
                .setGroupId("g");
        return Stream.of(
                encode(new AmqpValue<>("text")),
                encode(
                        new Header().setDurable(true).setTimeToLive(9),
                        properties,
                        new Data(new byte[3]),
                        new Footer(annotations)),
                encode(
                        new DeliveryAnnotations(annotations),
                        new MessageAnnotations(annotations),
                        new AmqpValue<>(typed)),
                encode(new ApplicationProperties(typed), new Data(new byte[1]), new Data(new byte[2])),
                encode(new AmqpSequence<>(List.of(1, "two"))));
    }

    private static byte[] encode(Object... sections) {
        var encoder = CodecFactory.getDefaultEncoder();
        ProtonBuffer buffer = new ProtonByteArrayBuffer(256);
        for (Object section : sections) {
            encoder.writeObject(buffer, encoder.newEncoderState(), section);
        }
        byte[] bytes = new byte[buffer.getReadableBytes()];
        buffer.readBytes(bytes, 0, bytes.length);
        return bytes;
    }
}
