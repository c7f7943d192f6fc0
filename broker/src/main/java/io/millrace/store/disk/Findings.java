package io.millrace.store.disk;

import java.io.UncheckedIOException;

/** Where a check of stored files reports. It goes on past damage, to find the rest. */
public interface Findings {
    void onDamage(String finding);

    /** For progress. */
    void onRead(long bytes);

    /** Runs one check, and returns whether it found nothing. */
    default boolean check(Runnable check) {
        try {
            check.run();
            return true;
        } catch (DamageException | UncheckedIOException e) {
            onDamage(String.valueOf(e.getMessage()));
            return false;
        }
    }
}
