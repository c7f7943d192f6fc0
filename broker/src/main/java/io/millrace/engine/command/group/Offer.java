package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The terms on which a member joins a classic group.
 *
 * @param protocols the most preferred first
 * @param streams the names of those that it reads, or null if its protocol does not tell
 */
public record Offer(
        int sessionMillis,
        int rebalanceMillis,
        String protocolType,
        List<Protocol> protocols,
        @Nullable List<String> streams) {
    private static final int ITEM_BYTES = 64;

    /** Its metadata is for the group's leader; the engine does not look into it. */
    public record Protocol(String name, byte[] metadata) {}

    /** Null if it does not speak that protocol. */
    public byte @Nullable [] metadata(String name) {
        for (Protocol protocol : protocols) {
            if (protocol.name().equals(name)) {
                return protocol.metadata();
            }
        }
        return null;
    }

    public boolean hasSameProtocols(Offer other) {
        return protocols.size() == other.protocols.size()
                && IntStream.range(0, protocols.size())
                        .allMatch(i -> protocols
                                        .get(i)
                                        .name()
                                        .equals(other.protocols.get(i).name())
                                && Arrays.equals(
                                        protocols.get(i).metadata(),
                                        other.protocols.get(i).metadata()));
    }

    /** About the memory that it takes. */
    public long weight() {
        return protocolType.length()
                + protocols.stream()
                        .mapToLong(each -> ITEM_BYTES + each.name().length() + each.metadata().length)
                        .sum()
                + (streams == null
                        ? 0
                        : streams.stream()
                                .mapToLong(name -> ITEM_BYTES + name.length())
                                .sum());
    }

    public void write(Encoder out) {
        out.signed(sessionMillis).signed(rebalanceMillis).text(protocolType);
        out.list(protocols, (protocol, to) -> to.text(protocol.name()).bytes(protocol.metadata()));
        out.flag(streams != null);
        if (streams != null) {
            out.texts(streams);
        }
    }

    public static Offer read(Decoder in) {
        return new Offer(
                (int) in.signed(),
                (int) in.signed(),
                in.text(),
                in.list(each -> new Protocol(each.text(), each.bytes())),
                in.flag() ? in.texts() : null);
    }
}
