package io.millrace.protocol.amqp10;

import java.util.Arrays;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** What a terminus's capabilities say of its node. */
final class Capabilities {
    static final Symbol SHARED = Symbol.valueOf("shared");
    static final Symbol GLOBAL = Symbol.valueOf("global");
    static final Symbol VOLATILE_QUEUE = Symbol.valueOf("rabbitmq:volatile-queue");

    private Capabilities() {}

    static boolean has(Symbol @Nullable [] capabilities, Symbol wanted) {
        return capabilities != null && Arrays.asList(capabilities).contains(wanted);
    }
}
