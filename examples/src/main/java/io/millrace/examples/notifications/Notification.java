package io.millrace.examples.notifications;

import java.util.Map;

/**
 * Something to tell a person.
 *
 * @param topic such as {@code order.shipped}
 * @param priority from 0 to {@link #URGENT}; the higher goes first
 * @param contacts where the person can be reached
 */
record Notification(String id, String topic, int priority, Map<Medium, String> contacts, String text) {
    static final int BULK = 0;
    static final int NORMAL = 1;
    static final int URGENT = 2;
}
