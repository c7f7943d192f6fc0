package io.millrace.engine.queue;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.routing.Destination;
import io.millrace.engine.view.DeclarationsView;
import io.millrace.message.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record Declarations(VirtualHost host) implements DeclarationsView {
    @Override
    public @Nullable DeclareQueue queue(String name) {
        if (!(host.findTarget(name) instanceof Queue queue)) {
            return null;
        }
        DeclareQueue declared = queue.declaration();
        Fields arguments = QueueOptions.merge(declared.arguments(), queue.overrides());
        return new DeclareQueue(name, declared.access(), declared.durable(), declared.autoDelete(), arguments);
    }

    @Override
    public List<Fields> bindingsLike(SetBinding binding) {
        String name = binding.destination();
        Destination destination = binding.toExchange() ? host.router().find(name) : host.findTarget(name);
        return destination == null
                ? List.of()
                : host.router().argumentsOf(binding.source(), destination, binding.key());
    }
}
