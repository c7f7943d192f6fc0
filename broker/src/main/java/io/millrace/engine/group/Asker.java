package io.millrace.engine.group;

import io.millrace.engine.command.Reply;

/** A client whose call may be answered in a later batch. */
public interface Asker {
    long id();

    boolean isDeleted();

    void answer(long ticket, Reply reply);
}
