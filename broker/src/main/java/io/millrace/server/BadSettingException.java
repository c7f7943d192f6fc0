package io.millrace.server;

/** A setting is unknown, or its value cannot be used. */
final class BadSettingException extends IllegalArgumentException {
    BadSettingException(String message) {
        super(message);
    }
}
