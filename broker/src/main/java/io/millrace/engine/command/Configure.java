package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.stream.StreamRules;
import java.util.List;

/**
 * The settings that change what commands do. It creates the virtual hosts that are missing, and deletes none.
 *
 * @param leaseTimeoutMillis how long a delivery may stay unsettled, unless its queue or consumer says; 0 for ever
 * @param maxLeases at this many in all, sessions that hold many get no more
 */
public record Configure(
        List<String> virtualHosts, long leaseTimeoutMillis, long maxLeases, StreamRules streams, GroupRules groups)
        implements Command {
    /** With the standard rules for groups. */
    public Configure(List<String> virtualHosts, long leaseTimeoutMillis, long maxLeases, StreamRules streams) {
        this(virtualHosts, leaseTimeoutMillis, maxLeases, streams, GroupRules.STANDARD);
    }

    @Override
    public Kind kind() {
        return Kind.CONFIGURE;
    }

    @Override
    public void write(Encoder out) {
        out.texts(virtualHosts).number(leaseTimeoutMillis).number(maxLeases);
        streams.write(out);
        groups.write(out);
    }

    static Configure read(Decoder in) {
        return new Configure(in.texts(), in.number(), in.number(), StreamRules.read(in), GroupRules.read(in));
    }
}
