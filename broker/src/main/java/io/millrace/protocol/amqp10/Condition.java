package io.millrace.protocol.amqp10;

/** The error conditions that the server names. */
enum Condition {
    NOT_FOUND("amqp:not-found"),
    UNAUTHORIZED("amqp:unauthorized-access"),
    DECODE_ERROR("amqp:decode-error"),
    LIMIT_EXCEEDED("amqp:resource-limit-exceeded"),
    NOT_ALLOWED("amqp:not-allowed"),
    INVALID_FIELD("amqp:invalid-field"),
    NOT_IMPLEMENTED("amqp:not-implemented"),
    LOCKED("amqp:resource-locked"),
    PRECONDITION_FAILED("amqp:precondition-failed"),
    DELETED("amqp:resource-deleted"),
    ILLEGAL_STATE("amqp:illegal-state"),
    INTERNAL_ERROR("amqp:internal-error"),
    FORCED("amqp:connection:forced"),
    FRAMING_ERROR("amqp:connection:framing-error"),
    HANDLE_IN_USE("amqp:session:handle-in-use"),
    UNATTACHED_HANDLE("amqp:session:unattached-handle"),
    TRANSFER_LIMIT_EXCEEDED("amqp:link:transfer-limit-exceeded"),
    MESSAGE_TOO_LARGE("amqp:link:message-size-exceeded"),
    UNKNOWN_TRANSACTION("amqp:transaction:unknown-id"),
    ROLLED_BACK("amqp:transaction:rollback"),
    LOCK_LOST("com.microsoft:message-lock-lost"),
    GROUP_LOCKED("com.microsoft:session-cannot-be-locked"),
    TIMEOUT("com.microsoft:timeout");

    final String symbol;

    Condition(String symbol) {
        this.symbol = symbol;
    }

    AmqpException because(String text) {
        return new AmqpException(this, text);
    }
}
