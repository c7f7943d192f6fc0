package io.millrace.engine.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A reader's wish to hear, once, that there is more to read. It belongs to one node, and is no part of the state. */
public final class Watch {
    private final Runnable onChange;
    private final List<Set<Watch>> places = new ArrayList<>();
    private long missingBytes = 1;

    /** @param onChange called in the middle of a batch, so it may only arrange for a query */
    public Watch(Runnable onChange) {
        this.onChange = onChange;
    }

    /** Tells all these watches that bytes were appended. Any other change counts as {@link Long#MAX_VALUE}. */
    public static void tell(Set<Watch> place, long bytes) {
        if (!place.isEmpty()) {
            List.copyOf(place).forEach(watch -> watch.count(bytes));
        }
    }

    /** Lets appends pass until they add up to this much. */
    public void awaitBytes(long bytes) {
        missingBytes = bytes;
    }

    public void join(Set<Watch> place) {
        if (place.add(this)) {
            places.add(place);
        }
    }

    public void cancel() {
        places.forEach(place -> place.remove(this));
        places.clear();
    }

    private void count(long bytes) {
        missingBytes -= bytes;
        if (missingBytes <= 0) {
            // It may be used again, and a second large change would otherwise overflow.
            missingBytes = 1;
            cancel();
            onChange.run();
        }
    }
}
