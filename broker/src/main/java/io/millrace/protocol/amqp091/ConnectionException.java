package io.millrace.protocol.amqp091;

import io.millrace.message.amqp091.FieldWriter;

/** An error that ends the whole connection. One that ends only a channel is a {@link RefusedException}. */
final class ConnectionException extends RuntimeException {
    private final ReplyCode code;
    private final String text;

    ConnectionException(ReplyCode code, String text) {
        super(code + " - " + text, null, false, false);
        this.code = code;
        this.text = text;
    }

    ReplyCode code() {
        return code;
    }

    FieldWriter closing(Method cause) {
        return code.closing(text, cause);
    }
}
