package io.millrace.node.browse;

import io.millrace.message.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Keeps the messages that match, until it has enough. */
final class Gathering implements Walk.Visitor {
    private final List<Sighting> found = new ArrayList<>();
    private final BiPredicate<Sighting, Excerpt> matcher;
    private final long sinceMillis;
    private final Browser.Size size;
    private long weight;

    Gathering(Filter filter, long sinceMillis, Browser.Size size) {
        this.matcher = filter.matcher();
        this.sinceMillis = sinceMillis;
        this.size = size;
    }

    List<Sighting> found() {
        return found;
    }

    @Override
    public boolean visit(Sighting sighting, Excerpt source) {
        if (sighting.timeMillis() >= sinceMillis && matcher.test(sighting, source)) {
            Sighting loaded = sighting.loaded(source, size.maxBodyBytes());
            found.add(loaded);
            weight += loaded.message().weight();
        }
        return found.size() < size.maxCount() && weight < size.maxWeight();
    }
}
