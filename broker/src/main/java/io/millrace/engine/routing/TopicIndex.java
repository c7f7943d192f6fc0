package io.millrace.engine.routing;

import io.millrace.message.Envelope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches dotted keys against patterns in which {@code *} stands for one word and {@code #} for any number. */
final class TopicIndex implements BindingIndex {
    private static final String ONE_WORD = "*";
    private static final String ANY_WORDS = "#";

    private final Trie<String> patterns = new Trie<>();

    @Override
    public void add(Binding binding) {
        patterns.add(words(binding.key()), binding);
    }

    @Override
    public void remove(Binding binding) {
        patterns.remove(words(binding.key()), binding);
    }

    /** Follows all patterns at once, a word at a time, so that no number of {@code #} makes it backtrack. */
    @Override
    public void match(Envelope envelope, Matches found) {
        Set<Trie<String>> matched = new LinkedHashSet<>();
        for (String key : envelope.address().allKeys()) {
            // A node that was entered by a # can absorb any later word, so it stays active.
            Set<Trie<String>> absorbing = new LinkedHashSet<>();
            List<Trie<String>> active = new ArrayList<>();
            enter(patterns, active, absorbing);
            for (String word : words(key)) {
                List<Trie<String>> previous = active;
                previous.addAll(absorbing);
                active = new ArrayList<>();
                for (Trie<String> node : previous) {
                    enter(node.child(ONE_WORD), active, absorbing);
                    if (!word.equals(ONE_WORD) && !word.equals(ANY_WORDS)) {
                        enter(node.child(word), active, absorbing);
                    }
                }
            }
            matched.addAll(active);
            matched.addAll(absorbing);
        }
        matched.forEach(node -> node.offerBindings(found));
    }

    private static void enter(@Nullable Trie<String> node, List<Trie<String>> active, Set<Trie<String>> absorbing) {
        if (node != null) {
            active.add(node);
            Trie<String> any = node.child(ANY_WORDS);
            while (any != null && absorbing.add(any)) {
                any = any.child(ANY_WORDS);
            }
        }
    }

    private static List<String> words(String key) {
        return key.isEmpty() ? List.of() : Arrays.asList(key.split("\\.", -1));
    }
}
