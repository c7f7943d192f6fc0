package io.millrace.engine.routing;

import io.millrace.message.Envelope;
import java.util.LinkedHashSet;
import java.util.Set;

final class FanoutIndex implements BindingIndex {
    private final Set<Binding> bindings = new LinkedHashSet<>();

    @Override
    public void add(Binding binding) {
        bindings.add(binding);
    }

    @Override
    public void remove(Binding binding) {
        bindings.remove(binding);
    }

    @Override
    public void match(Envelope envelope, Matches found) {
        for (Binding binding : bindings) {
            found.offer(binding);
        }
    }
}
