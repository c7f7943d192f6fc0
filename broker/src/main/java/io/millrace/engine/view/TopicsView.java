package io.millrace.engine.view;

import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics of one virtual host. Every fanout exchange that is open to publishers, and not auto-delete, is one. */
public interface TopicsView {
    /**
     * A queue that the engine has made for a front end to work off.
     *
     * @param id the queue's; one that a client has deleted comes back under the same name, with another id
     * @param subscription the one whose copies wait there; null if it has what the topic's exchange took, for them all
     */
    record MailboxState(
            long id, String queue, String topic, @Nullable SubscriptionState subscription) {}

    @Nullable
    TopicState find(String name);

    /** In the order of their names, from this one on. Use it up within the query. */
    Stream<TopicState> from(String name);

    /** The watch fires when there is a new one. */
    List<MailboxState> mailboxes(Watch watch);
}
