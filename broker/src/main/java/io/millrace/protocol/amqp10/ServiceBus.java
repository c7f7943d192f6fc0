package io.millrace.protocol.amqp10;

import io.millrace.engine.command.queue.Ref;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.transport.Open;

/** The conventions of Azure Service Bus's clients. */
final class ServiceBus {
    /** A message whose data sections are each a message. */
    static final long BATCH_FORMAT = 0x8001_3700L;

    static final Symbol DEAD_LETTER = Symbol.valueOf("com.microsoft:dead-letter");

    /** What clients are told of a lock that lasts as long as its link. They would renew it then. */
    static final long OPEN_LOCK_MILLIS = 86_400_000;

    private static final long MILLIS_FROM_YEAR_ONE_TO_1970 = 62_135_596_800_000L;

    private ServiceBus() {}

    /** Whether it is one of Azure's SDKs, by what it says of itself. */
    static boolean isClient(Open open) {
        Map<Symbol, Object> properties = open.getProperties();
        return properties != null
                && Stream.of("product", "user-agent")
                        .map(name -> String.valueOf(properties.get(Symbol.valueOf(name))))
                        .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains("servicebus"));
    }

    static List<byte[]> unbatch(Codec codec, byte[] bytes, int from) {
        return codec.readSections(bytes, from).stream()
                .flatMap(section -> section instanceof Data data && data.getValue() != null
                        ? Stream.of(data.getValue())
                        : Stream.empty())
                .toList();
    }

    /** Sequence numbers start at 1. */
    static long sequenceNumber(long offset) {
        return offset + 1;
    }

    /** Service Bus gives every message an id, and its clients rely on that. */
    static String spareId(long offset) {
        return String.valueOf(sequenceNumber(offset));
    }

    static Ref toRef(long sequenceNumber) {
        return new Ref(0, Math.max(1, sequenceNumber) - 1);
    }

    /** The annotations that place a message, with one more that gives a time. */
    static Fields annotations(long offset, String timeName, long millis) {
        return Fields.EMPTY
                .with("x-opt-sequence-number", Value.of(sequenceNumber(offset)))
                .with(timeName, new Value.Scalar(Value.Type.TIMESTAMP, millis));
    }

    /** A delivery's tag, which its clients call a lock token, and read as a GUID of .NET's. */
    static byte[] lockToken(int link, long lease) {
        return ByteBuffer.allocate(16).putInt(link).putLong(8, lease).array();
    }

    static int linkOf(UUID lockToken) {
        return Integer.reverseBytes((int) (lockToken.getMostSignificantBits() >>> 32));
    }

    static long leaseOf(UUID lockToken) {
        return lockToken.getLeastSignificantBits();
    }

    /** The link property that says how long a session is locked, in .NET's ticks. */
    static Map<Symbol, Object> sessionLock(long nowMillis) {
        return Map.of(
                Symbol.valueOf("com.microsoft:locked-until-utc"),
                (MILLIS_FROM_YEAR_ONE_TO_1970 + nowMillis + OPEN_LOCK_MILLIS) * 10_000);
    }
}
