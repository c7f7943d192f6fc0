package io.millrace.sim;

import java.util.Arrays;

/** The simulator's assertion. Its message is only put together when it fails. */
final class Promise {
    private Promise() {}

    static void check(boolean holds, String broken, Object... details) {
        if (!holds) {
            throw new AssertionError(broken + (details.length == 0 ? "" : ": " + Arrays.toString(details)));
        }
    }
}
