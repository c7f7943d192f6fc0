package io.millrace.engine.view;

import io.millrace.engine.command.SetBinding;

/** A binding. Nothing here changes, so any thread may read it. */
public interface BindingView {
    /** The command that would add it. */
    SetBinding declaration();
}
