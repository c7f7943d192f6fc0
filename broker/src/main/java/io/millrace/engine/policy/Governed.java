package io.millrace.engine.policy;

import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.view.Ruling;
import org.jspecify.annotations.Nullable;

/** A queue, a stream or an exchange, as policies see it. */
public interface Governed {
    String name();

    /** The narrowest scope that includes it, or null if it is the broker's own and no policy may touch it. */
    Policy.@Nullable Scope scope();

    Ruling ruling();

    /** Acts on a ruling that differs from its present one. */
    void obey(Ruling next);
}
