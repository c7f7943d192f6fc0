package io.millrace.engine.core;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Sets in the order of insertion that cost next to nothing while they hold one member or none, as most of those that a
 * queue has do. Start from {@link Collections#emptySet}, and keep what each call returns.
 */
public final class SmallSets {
    private SmallSets() {}

    public static <T> Set<T> with(Set<T> set, T member) {
        if (set.isEmpty()) {
            return Collections.singleton(member);
        }
        Set<T> grown = set instanceof LinkedHashSet ? set : new LinkedHashSet<>(set);
        grown.add(member);
        return grown;
    }

    public static <T> Set<T> without(Set<T> set, T member) {
        if (set.size() > 1) {
            set.remove(member);
            return set;
        }
        return set.contains(member) ? Collections.emptySet() : set;
    }
}
