package io.millrace.engine.command.group;

import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

/** A request that only the node which coordinates the group may make. */
public interface GroupRequest<R extends Reply> extends Request<R> {
    String group();
}
