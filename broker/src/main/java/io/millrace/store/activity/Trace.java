package io.millrace.store.activity;

import java.util.List;

/**
 * What is known of the messages that a search found.
 *
 * @param stories in the order of their first events
 * @param sinceMillis of the oldest event that is kept; 0 if there is none
 * @param problems why it may be incomplete
 */
public record Trace(List<Story> stories, long sinceMillis, List<String> problems) {
    /**
     * One published message, with all its copies and moves. Each event concerns it alone.
     *
     * @param related it was not asked for, but a correlation id leads to it
     */
    public record Story(List<Event> events, boolean related) {}
}
