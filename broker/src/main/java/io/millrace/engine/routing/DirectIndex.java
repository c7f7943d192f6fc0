package io.millrace.engine.routing;

import io.millrace.message.Envelope;
import java.util.List;

final class DirectIndex implements BindingIndex {
    private final Trie<String> byKey = new Trie<>();

    @Override
    public void add(Binding binding) {
        byKey.add(List.of(binding.key()), binding);
    }

    @Override
    public void remove(Binding binding) {
        byKey.remove(List.of(binding.key()), binding);
    }

    @Override
    public void match(Envelope envelope, Matches found) {
        for (String key : envelope.address().allKeys()) {
            Trie<String> bound = byKey.child(key);
            if (bound != null) {
                bound.offerBindings(found);
            }
        }
    }
}
