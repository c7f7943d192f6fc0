package io.millrace.engine.command.stream;

import io.millrace.engine.command.Reply;

/** The stream that a request has created or deleted. One that was only tried out has the id 0. */
public record StreamInfo(String name, long id) implements Reply {
    @Override
    public long fingerprint() {
        return 31 * id + name.hashCode();
    }
}
