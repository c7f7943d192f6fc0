package io.millrace.engine.command.policy;

import io.millrace.engine.command.Reply;

/** Answers a request that sets or removes one named thing. */
public record Changed(boolean existed) implements Reply {
    @Override
    public long fingerprint() {
        return existed ? 2 : 3;
    }
}
