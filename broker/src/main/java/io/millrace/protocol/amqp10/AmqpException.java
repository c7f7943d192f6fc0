package io.millrace.protocol.amqp10;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.codec.MalformedException;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.node.LinkLostException;
import java.util.concurrent.CompletionException;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client's mistake, or a refusal. Where it is caught decides whether it ends a delivery, a link or the connection. */
final class AmqpException extends RuntimeException {
    private static final Logger LOG = LoggerFactory.getLogger(AmqpException.class);

    /** A description may quote the client, and must fit into the smallest frame. */
    private static final int MAX_DESCRIPTION_BYTES = 380;

    private final Condition condition;

    AmqpException(Condition condition, String text) {
        super(text, null, false, false);
        this.condition = condition;
    }

    static AmqpException of(Refusal refusal) {
        Condition condition = switch (refusal.reason()) {
            case NOT_FOUND -> Condition.NOT_FOUND;
            case ACCESS_REFUSED -> Condition.UNAUTHORIZED;
            case RESOURCE_LOCKED, IN_EXCLUSIVE_USE -> Condition.LOCKED;
            case NOT_ALLOWED -> Condition.NOT_ALLOWED;
            default -> Condition.PRECONDITION_FAILED;
        };
        return condition.because(refusal.text());
    }

    /** Words whatever a future has failed with. */
    static AmqpException of(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure;
        if (cause instanceof AmqpException known) {
            return known;
        }
        if (cause instanceof RefusedException refused) {
            return of(refused.refusal());
        }
        if (cause instanceof MalformedException) {
            return Condition.DECODE_ERROR.because(String.valueOf(cause.getMessage()));
        }
        if (cause instanceof LinkLostException) {
            return Condition.FORCED.because("the node is stopping, or is cut off from its cluster");
        }
        LOG.error("An AMQP 1.0 request failed", cause);
        return Condition.INTERNAL_ERROR.because("the request failed; the server's log has the cause");
    }

    Condition condition() {
        return condition;
    }

    String text() {
        return String.valueOf(getMessage());
    }

    ErrorCondition toError() {
        byte[] text = text().getBytes(UTF_8);
        return new ErrorCondition(
                condition.symbol, new String(text, 0, Math.min(text.length, MAX_DESCRIPTION_BYTES), UTF_8));
    }
}
