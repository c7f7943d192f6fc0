package io.millrace.journal.peer;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs code of the mesh's user, whose failure must not leave the mesh's own work half done. */
final class Callbacks {
    private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);

    private Callbacks() {}

    static void run(Runnable callback) {
        try {
            callback.run();
        } catch (RuntimeException e) {
            LOG.error("Failed to handle a change in the connections to other nodes", e);
        }
    }
}
