package io.millrace.sim;

import io.millrace.message.Message;
import java.util.ArrayList;
import java.util.List;

/** A message in one queue. */
final class ModelCopy {
    Message message;
    long arrival;
    int level;

    /** Null if its queue keeps no order within groups, or if it has none. */
    String group;

    /** The end of its delay or back-off. */
    long dueMillis;

    long deadline;
    int returns;
    boolean isLeased;

    /** The groups that were served while it could have gone. */
    final List<String> passedBy = new ArrayList<>();

    @Override
    public String toString() {
        return "message " + Messages.id(message);
    }
}
