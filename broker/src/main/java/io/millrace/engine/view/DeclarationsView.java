package io.millrace.engine.view;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.SetBinding;
import io.millrace.message.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Single queues and bindings, as they were declared. */
public interface DeclarationsView {
    /** Of any queue, also one that a client owns, with the arguments in force. A stream has none. */
    @Nullable
    DeclareQueue queue(String name);

    /** The arguments of each binding that differs from this one in nothing else. */
    List<Fields> bindingsLike(SetBinding binding);
}
