package io.millrace.bench;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** @param temporary whether the name was made up for this run; no other queue or topic is ever deleted */
record QueueName(String text, boolean temporary) {
    static QueueName of(@Nullable String chosen) {
        return chosen == null
                ? new QueueName("millrace-bench-" + UUID.randomUUID(), true)
                : new QueueName(chosen, false);
    }

    @Override
    public String toString() {
        return "'" + text + "'";
    }
}
