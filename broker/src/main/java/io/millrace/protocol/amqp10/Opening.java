package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;

/** What a client's {@code open} says, and the server's own. */
final class Opening {
    private static final String VIRTUAL_HOST_PREFIX = "vhost:";
    private static final Symbol SOLE_CONNECTION = Symbol.valueOf("sole-connection-for-container");
    private static final int MIN_FRAME_BYTES = 512;
    private static final long MIN_IDLE_MILLIS = 100;

    private Opening() {}

    static void check(Open open) {
        if (open.getContainerId() == null) {
            throw Condition.INVALID_FIELD.because("open has no container-id");
        }
        if (open.getMaxFrameSize() < MIN_FRAME_BYTES) {
            throw Condition.INVALID_FIELD.because("max-frame-size must be at least " + MIN_FRAME_BYTES);
        }
        if (open.getIdleTimeout() > 0 && open.getIdleTimeout() < MIN_IDLE_MILLIS) {
            throw Condition.INVALID_FIELD.because("idle-time-out must be at least " + MIN_IDLE_MILLIS + " ms");
        }
    }

    static String virtualHost(Open open) {
        String host = requireNonNullElse(open.getHostname(), "");
        return host.startsWith(VIRTUAL_HOST_PREFIX) && host.length() > VIRTUAL_HOST_PREFIX.length()
                ? host.substring(VIRTUAL_HOST_PREFIX.length())
                : "/";
    }

    static String nodeName(int node) {
        return "millrace@" + node;
    }

    static boolean wantsSoleConnection(Open open) {
        return Capabilities.has(open.getDesiredCapabilities(), SOLE_CONNECTION);
    }

    static AmqpException containerInUse(Open open) {
        return Condition.INVALID_FIELD.because(
                "another connection has the container-id '" + open.getContainerId() + "'");
    }

    /** JMS's clients tell a client id that is in use by this. */
    static ErrorCondition namingContainer(ErrorCondition error) {
        return new ErrorCondition(
                error.getCondition(),
                error.getDescription(),
                Map.of(Symbol.valueOf("invalid-field"), Symbol.valueOf("container-id")));
    }

    /** @param refused a {@code close} follows at once */
    static Open answer(Amqp10Settings settings, int node, boolean refused) {
        Map<Symbol, Object> properties = new LinkedHashMap<>();
        properties.put(Symbol.valueOf("product"), settings.product());
        properties.put(Symbol.valueOf("version"), settings.version());
        properties.put(Symbol.valueOf("node"), nodeName(node));
        if (refused) {
            properties.put(Symbol.valueOf("amqp:connection-establishment-failed"), true);
        }
        Open open = new Open()
                .setContainerId(nodeName(node))
                .setMaxFrameSize(settings.maxFrameBytes())
                .setChannelMax(settings.maxChannels() - 1)
                .setProperties(properties)
                .setOfferedCapabilities(
                        SOLE_CONNECTION,
                        Symbol.valueOf("ANONYMOUS-RELAY"),
                        Symbol.valueOf("DELAYED_DELIVERY"),
                        Symbol.valueOf("SHARED-SUBS"),
                        Symbol.valueOf("LINK_PAIR_V1_0"));
        // The specification asks for half of the real limit.
        return settings.heartbeatSeconds() == 0 ? open : open.setIdleTimeout(settings.heartbeatSeconds() * 500L);
    }
}
