package io.millrace.message.amqp091;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import io.millrace.message.Address;
import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Value;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A build runs the seeds. To fuzz: {@code JAZZER_FUZZ=1 mvn test -Dtest=PropertiesFuzzTest}. */
class PropertiesFuzzTest {
    /** The engine and the journal rely on it: what the door lets in never fails later. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void propertiesAreRefusedOrSurviveEveryRewrite(byte[] input) {
        BasicProperties properties;
        Fields headers;
        try {
            properties = BasicProperties.parse(input == null ? new byte[0] : input);
            headers = properties.headers();
        } catch (MalformedException refused) {
            return;
        }

        BasicProperties rewritten = BasicProperties.parse(
                properties.withHeaders(headers).withReplyTo("r").bytes());
        assertThat(rewritten.headers()).isEqualTo(headers);
        assertThat(rewritten.replyTo()).isEqualTo("r");
        assertThat(rewritten.userId()).isEqualTo(properties.userId());

        Encoder stored = new Encoder();
        headers.write(stored);
        assertThat(Fields.read(new Decoder(stored.toArray()))).isEqualTo(headers);

        Address address = new Address("", "q");
        Envelope dead = new Envelope(Format.AMQP_091, address, 0, 5, input).died("q", Death.Reason.EXPIRED, 0, address);
        BasicProperties shown = BasicProperties.parse(BrokerHeaders.apply(dead, 1));
        assertThat(shown.headers().entries()).containsKeys("x-death", "x-delivery-count");
        assertThat(shown.expiration()).isNull();
        assertThat(shown.priority()).isEqualTo(properties.priority());
    }

    static Stream<byte[]> seeds() {
        Fields table = Fields.EMPTY.with("nested", new Value.Array(List.of(Fields.EMPTY.with("text", Value.of("é")))));
        for (Value.Type type : Value.Type.values()) {
            if (type.compareTo(Value.Type.TEXT) < 0) {
                table = table.with(type.name(), new Value.Scalar(type, 1));
            }
        }
        return Stream.of(
                        new FieldWriter().uint16(0),
                        new FieldWriter().uint16(0x2000).table(table),
                        new FieldWriter()
                                .uint16(0x9950)
                                .shortString("a/b")
                                .octet(2)
                                .octet(9)
                                .shortString("10")
                                .int64(1)
                                .shortString("me"))
                .map(FieldWriter::toArray);
    }
}
