package io.millrace.tls;

/** A file of certificates or a key cannot be used. The message names the file, and quotes nothing of a key. */
public final class BadPemException extends IllegalStateException {
    BadPemException(Object file, String problem) {
        super(file + " " + problem);
    }
}
