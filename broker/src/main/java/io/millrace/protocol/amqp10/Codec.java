package io.millrace.protocol.amqp10;

import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp10.TypeReader;
import io.millrace.message.amqp10.TypeWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.codec.DecoderState;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.codec.EncoderState;
import org.apache.qpid.protonj2.types.DescribedType;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.messaging.Section;
import org.apache.qpid.protonj2.types.security.SaslPerformative;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.jspecify.annotations.Nullable;

/** One connection's use of protonj2's encoder and decoder. */
final class Codec {
    private static final int SOURCE_IN_ATTACH = 5;
    private static final int FILTER_IN_SOURCE = 7;

    private final Decoder decoder = CodecFactory.getDefaultDecoder();
    private final Encoder encoder = CodecFactory.getDefaultEncoder();
    private final DecoderState decoding = decoder.newDecoderState().setDepthLimit(TypeReader.MAX_DEPTH);
    private final EncoderState encoding = encoder.newEncoderState();

    static ProtonByteArrayBuffer wrap(byte[] bytes) {
        ProtonByteArrayBuffer buffer = new ProtonByteArrayBuffer(bytes);
        buffer.setWriteOffset(bytes.length);
        return buffer;
    }

    static byte[] toArray(ProtonBuffer buffer) {
        byte[] bytes = new byte[buffer.getReadableBytes()];
        buffer.copyInto(buffer.getReadOffset(), bytes, 0, bytes.length);
        return bytes;
    }

    /** The encoder knows a timestamp by this type. */
    @SuppressWarnings("JavaUtilDate")
    static Date timestamp(long millis) {
        return new Date(millis);
    }

    /** The decoder gives a timestamp as a plain number, which as a stream's filter would mean an offset. */
    static void restoreTimestamps(Attach attach, byte[] frame) {
        Map<Symbol, Object> filters =
                attach.getSource() == null ? null : attach.getSource().getFilter();
        if (filters != null
                && new TypeReader(frame, 0, frame.length).value() instanceof Value.Array fields
                && item(fields, SOURCE_IN_ATTACH) instanceof Value.Array source
                && item(source, FILTER_IN_SOURCE) instanceof Fields typed) {
            filters.replaceAll((key, filter) -> filter instanceof DescribedType described
                            && described.getDescribed() instanceof Long millis
                            && typed.get(String.valueOf(key)) instanceof Value.Scalar value
                            && value.type() == Value.Type.TIMESTAMP
                    ? new UnknownDescribedType(described.getDescriptor(), timestamp(millis))
                    : filter);
        }
    }

    static @Nullable Object readSasl(byte[] frame) {
        Decoder sasl = CodecFactory.getDefaultSaslDecoder();
        return read(sasl, sasl.newDecoderState(), wrap(frame));
    }

    static byte[] encodeSasl(SaslPerformative performative) {
        Encoder sasl = CodecFactory.getDefaultSaslEncoder();
        ProtonBuffer buffer = new ProtonByteArrayBuffer(64);
        sasl.writeObject(buffer, sasl.newEncoderState(), performative);
        return toArray(buffer);
    }

    @Nullable
    Object read(ProtonByteArrayBuffer buffer) {
        return read(decoder, decoding, buffer);
    }

    /** Decodes a message whole, which only a request to the broker itself needs. */
    List<Object> readSections(byte[] bytes, int from) {
        ProtonByteArrayBuffer buffer = wrap(bytes);
        buffer.setReadOffset(from);
        List<Object> sections = new ArrayList<>();
        while (buffer.isReadable()) {
            if (!(read(buffer) instanceof Section<?> section)) {
                throw Condition.DECODE_ERROR.because("a message must consist of sections");
            }
            sections.add(section);
        }
        return sections;
    }

    void write(ProtonBuffer buffer, @Nullable Object value) {
        encoder.writeObject(buffer, encoding, value);
    }

    byte[] encode(List<?> values) {
        ProtonBuffer buffer = new ProtonByteArrayBuffer(256);
        values.forEach(value -> write(buffer, value));
        return toArray(buffer);
    }

    Value toValue(@Nullable Object decoded) {
        byte[] bytes = encode(Collections.singletonList(decoded));
        return new TypeReader(bytes, 0, bytes.length).value();
    }

    Fields toFields(@Nullable Map<?, ?> decoded) {
        return decoded == null || decoded.isEmpty() ? Fields.EMPTY : (Fields) toValue(decoded);
    }

    @Nullable
    Object fromValue(Value value) {
        return read(wrap(new TypeWriter(64).value(value).toArray()));
    }

    private static @Nullable Object read(Decoder decoder, DecoderState state, ProtonByteArrayBuffer buffer) {
        try {
            // The library's own limit leaves out descriptors, and it would follow those until the stack overflows.
            new TypeReader(buffer.getReadableArray(), buffer.getReadOffset(), buffer.getWriteOffset()).checkDepth();
            return decoder.readObject(buffer, state);
        } catch (RuntimeException e) {
            // Besides its own exception, the library throws whatever a bad index or cast leads to.
            state.reset();
            throw Condition.DECODE_ERROR.because("cannot decode a value: " + e.getMessage());
        }
    }

    private static Value item(Value.Array list, int index) {
        return index < list.items().size() ? list.items().get(index) : Value.NULL;
    }
}
