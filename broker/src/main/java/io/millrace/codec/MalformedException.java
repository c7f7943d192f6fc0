package io.millrace.codec;

/** Bytes do not have the form that their reader expects. */
public final class MalformedException extends RuntimeException {
    public MalformedException(String message) {
        super(message);
    }
}
