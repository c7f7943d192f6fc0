package io.millrace.engine.view;

import io.millrace.engine.command.Connect;

/** A connection. Nothing here changes, so any thread may read it. */
public interface ClientView {
    long number();

    int node();

    Connect login();

    long connectedMillis();
}
