package io.millrace.engine.routing;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.core.SmallSets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Bindings filed under paths of labels. A branch that holds nothing is removed. */
final class Trie<L> {
    private Map<L, Trie<L>> children = Collections.emptyMap();
    private Set<Binding> bindings = Collections.emptySet();

    void add(List<L> path, Binding binding) {
        Trie<L> node = this;
        for (L label : path) {
            node.children = node.children.isEmpty() ? new HashMap<>(2) : node.children;
            node = node.children.computeIfAbsent(label, absent -> new Trie<>());
        }
        node.bindings = SmallSets.with(node.bindings, binding);
    }

    void remove(List<L> path, Binding binding) {
        List<Trie<L>> nodes = new ArrayList<>(List.of(this));
        for (L label : path) {
            nodes.add(requireNonNull(nodes.get(nodes.size() - 1).child(label)));
        }
        Trie<L> last = nodes.get(path.size());
        last.bindings = SmallSets.without(last.bindings, binding);
        for (int depth = path.size(); depth > 0 && nodes.get(depth).isEmpty(); depth--) {
            nodes.get(depth - 1).children.remove(path.get(depth - 1));
        }
    }

    @Nullable
    Trie<L> child(L label) {
        return children.get(label);
    }

    /** Adds the children whose label is among those given, going through whichever of the two is smaller. */
    void childrenAmong(Set<L> labels, Collection<Trie<L>> found) {
        for (L label : children.size() < labels.size() ? children.keySet() : labels) {
            Trie<L> child = children.get(label);
            if (child != null && labels.contains(label)) {
                found.add(child);
            }
        }
    }

    void offerBindings(Matches found) {
        for (Binding binding : bindings) {
            found.offer(binding);
        }
    }

    private boolean isEmpty() {
        return children.isEmpty() && bindings.isEmpty();
    }
}
