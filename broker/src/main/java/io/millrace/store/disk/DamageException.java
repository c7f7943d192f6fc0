package io.millrace.store.disk;

/** Stored data are not what was written. */
public final class DamageException extends RuntimeException {
    public DamageException(String file, long position, String finding) {
        super(file + " is damaged at byte " + position + ": " + finding);
    }

    public DamageException(String message) {
        super(message);
    }
}
