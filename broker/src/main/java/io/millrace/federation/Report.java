package io.millrace.federation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.admin.Json;
import io.millrace.engine.view.Duty;
import org.jspecify.annotations.Nullable;

/**
 * How a link stands, as its node tells the others.
 *
 * @param sinceMillis when it came into this state
 * @param attempt chooses among each end's URIs
 */
record Report(
        State state,
        String reason,
        long sinceMillis,
        int attempt,
        long forwarded,
        long looped,
        int pending,
        boolean heldUp) {
    static final Report NONE = new Report(State.STARTING, "", 0, 0, 0, 0, 0, false);

    enum State {
        STARTING,
        RUNNING,
        /** It has failed, and usually tries again. */
        TERMINATED
    }

    static Report of(@Nullable Duty duty) {
        return duty == null
                ? NONE
                : Json.read(duty.report().getBytes(UTF_8), Report.class).orElse(NONE);
    }
}
