package io.millrace.engine.command;

/** A request that is about no one virtual host, so that any client may be its sender. */
@SuppressWarnings("UnusedTypeParameter") // It types the caller's future.
public interface ClusterRequest<R extends Reply> extends Request<R> {}
