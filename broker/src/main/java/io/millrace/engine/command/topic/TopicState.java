package io.millrace.engine.command.topic;

import io.millrace.engine.command.Reply;
import java.util.NavigableMap;
import java.util.SortedMap;

/** A topic at one moment, with its subscriptions by their ids. It never changes, so any thread may read it. */
public record TopicState(
        String name, SortedMap<String, String> labels, NavigableMap<String, SubscriptionState> subscriptions)
        implements Reply {
    @Override
    public long fingerprint() {
        return labels.size() + 31L * subscriptions.size();
    }
}
