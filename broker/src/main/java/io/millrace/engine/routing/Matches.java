package io.millrace.engine.routing;

import io.millrace.message.Envelope;
import io.millrace.message.selector.Selector;
import io.millrace.message.selector.Subject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the destinations of the bindings that an exchange's rule picks, if their selectors agree. */
final class Matches {
    private final Envelope envelope;
    private final List<Destination> found;
    private @Nullable Subject subject;

    Matches(Envelope envelope, List<Destination> found) {
        this.envelope = envelope;
        this.found = found;
    }

    void offer(Binding binding) {
        if (passes(binding)) {
            found.add(binding.destination());
        }
    }

    boolean passes(Binding binding) {
        Selector selector = binding.selector();
        if (selector == null) {
            return true;
        }
        if (subject == null) {
            subject = new Subject(envelope);
        }
        return selector.matches(subject);
    }
}
