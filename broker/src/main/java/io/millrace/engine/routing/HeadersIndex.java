package io.millrace.engine.routing;

import io.millrace.engine.core.Arguments;
import io.millrace.message.Envelope;
import io.millrace.message.Value;
import io.millrace.message.selector.Selector;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Matches headers against a binding's arguments. A binding that needs all its conditions is one path of them, and one
 * that needs any is a path for each. A message walks only the paths that it meets.
 */
final class HeadersIndex implements BindingIndex {
    private static final String MATCH = "x-match";

    /** A null value asks only that the header be there. */
    private record Condition(String name, Value value) {}

    private final Trie<Condition> conditions = new Trie<>();

    /** Returns how the conditions combine, and refuses an unknown way. */
    private static String mode(Arguments arguments) {
        return arguments.choice(MATCH, "all", "any", "all-with-x", "any-with-x");
    }

    @Override
    public void check(String key, Arguments arguments) {
        mode(arguments);
    }

    @Override
    public void add(Binding binding) {
        paths(binding).forEach(path -> conditions.add(path, binding));
    }

    @Override
    public void remove(Binding binding) {
        paths(binding).forEach(path -> conditions.remove(path, binding));
    }

    @Override
    public void match(Envelope envelope, Matches found) {
        Set<Condition> met = new HashSet<>();
        envelope.headers().entries().forEach((name, value) -> {
            met.add(new Condition(name, value.canonical()));
            met.add(new Condition(name, Value.NULL));
        });
        ArrayDeque<Trie<Condition>> reached = new ArrayDeque<>(List.of(conditions));
        for (Trie<Condition> node = reached.poll(); node != null; node = reached.poll()) {
            node.offerBindings(found);
            node.childrenAmong(met, reached);
        }
    }

    private static List<List<Condition>> paths(Binding binding) {
        String mode = mode(new Arguments(binding.arguments(), "a binding"));
        List<Condition> all = binding.arguments().canonical().entries().entrySet().stream()
                .filter(entry ->
                        !entry.getKey().equals(MATCH) && !entry.getKey().equals(Selector.ARGUMENT))
                .filter(entry -> mode.endsWith("-with-x") || !entry.getKey().startsWith("x-"))
                .map(entry -> new Condition(entry.getKey(), entry.getValue()))
                .toList();
        return mode.startsWith("all")
                ? List.of(all)
                : all.stream().map(List::of).toList();
    }
}
