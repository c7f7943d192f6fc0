package io.millrace.protocol.amqp091;

import io.millrace.engine.command.Refusal;
import io.millrace.message.amqp091.FieldWriter;

enum ReplyCode {
    NO_ROUTE(312),
    CONNECTION_FORCED(320),
    ACCESS_REFUSED(403),
    NOT_FOUND(404),
    RESOURCE_LOCKED(405),
    PRECONDITION_FAILED(406),
    FRAME_ERROR(501),
    COMMAND_INVALID(503),
    CHANNEL_ERROR(504),
    UNEXPECTED_FRAME(505),
    RESOURCE_ERROR(506),
    NOT_ALLOWED(530),
    NOT_IMPLEMENTED(540);

    private final int number;

    ReplyCode(int number) {
        this.number = number;
    }

    static ReplyCode of(Refusal.Reason reason) {
        return switch (reason) {
            case NOT_FOUND -> NOT_FOUND;
            case ACCESS_REFUSED, IN_EXCLUSIVE_USE -> ACCESS_REFUSED;
            case RESOURCE_LOCKED -> RESOURCE_LOCKED;
            case NOT_ALLOWED -> NOT_ALLOWED;
            default -> PRECONDITION_FAILED;
        };
    }

    int number() {
        return number;
    }

    ConnectionException because(String text) {
        return new ConnectionException(this, text, null);
    }

    /** The arguments of a {@code close}, of a channel or of the connection. */
    FieldWriter closing(String text, Method cause) {
        return new FieldWriter()
                .uint16(number)
                .shortString(name() + " - " + text)
                .uint32(cause.id());
    }
}
