package io.millrace.protocol.kafka;

/** The client has sent something to which there is no response, so its connection must end. */
final class BadRequestException extends RuntimeException {
    BadRequestException(String what) {
        super(what, null, false, false);
    }
}
