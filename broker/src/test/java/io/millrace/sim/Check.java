package io.millrace.sim;

import io.millrace.engine.view.HostView;
import java.util.function.Function;

/** Watches everything that durably happened, in order, and fails when a promise is broken. */
interface Check {
    void observe(Step step);

    /** Looks at the state after each batch. A virtual host that does not exist is null. */
    default void inspect(Function<String, HostView> hosts) {}

    /** The faults are over, and every queue has been drained. */
    default void finish() {}
}
