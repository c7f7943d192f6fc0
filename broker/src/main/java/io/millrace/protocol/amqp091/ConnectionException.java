package io.millrace.protocol.amqp091;

import io.millrace.message.amqp091.FieldWriter;
import org.jspecify.annotations.Nullable;

/** An error that ends the whole connection. One that ends only a channel is a {@link RefusedException}. */
final class ConnectionException extends RuntimeException {
    private final ReplyCode code;
    private final String text;
    private final @Nullable Method culprit;

    /** @param culprit null if it is the method being read */
    ConnectionException(ReplyCode code, String text, @Nullable Method culprit) {
        super(code + " - " + text, null, false, false);
        this.code = code;
        this.text = text;
        this.culprit = culprit;
    }

    ReplyCode code() {
        return code;
    }

    FieldWriter closing(Method beingRead) {
        return code.closing(text, culprit != null ? culprit : beingRead);
    }
}
