package io.millrace.engine.queue;

import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.core.Task;
import io.millrace.engine.view.QueueContents;
import io.millrace.engine.view.Watch;
import io.millrace.message.Body;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The last messages to enter a queue, while somebody tails it. They belong to one node, and are no part of the state. */
final class LatestArrivals {
    private static final int MAX_WEIGHT = 1 << 20;
    private static final int MAX_BODY_BYTES = QueueContents.Arrival.MAX_BODY_BYTES;
    private static final long KEPT_MILLIS = 60_000;

    private final ArrayDeque<QueueContents.Arrival> latest = new ArrayDeque<>();
    private final Set<Watch> watches = new LinkedHashSet<>();

    /** Starts each of its cursors, and tells them from those of an earlier one. */
    private final String stamp;

    private long count;
    private long weight;
    private long keptUntilMillis = Task.NEVER;

    LatestArrivals(long nowMillis) {
        this.stamp = nowMillis + "-";
    }

    /** Returns whether anybody still tails the queue. */
    boolean add(Ref ref, Entry entry, long nowMillis) {
        Message whole = entry.message();
        Message cut = whole.body() instanceof Body.InMemory body && body.size() > MAX_BODY_BYTES
                ? new Message(whole.envelope(), new Body.InMemory(Arrays.copyOf(body.bytes(), MAX_BODY_BYTES)))
                : whole;
        latest.add(new QueueContents.Arrival(
                ref, entry.timeMillis(), cut, whole.body().size()));
        count++;
        for (weight += shownWeight(cut); weight > MAX_WEIGHT; ) {
            weight -= shownWeight(latest.remove().message());
        }
        Watch.tell(watches, 1);
        // The engine's time stands still while it is idle, so the minute counts from the first arrival after a look.
        keptUntilMillis = Math.min(keptUntilMillis, nowMillis + KEPT_MILLIS);
        return nowMillis <= keptUntilMillis;
    }

    QueueContents.Arrivals since(String cursor, @Nullable Watch watch) {
        keptUntilMillis = Task.NEVER;
        long unseen = count - (cursor.isEmpty() ? count : Math.min(count, seenBy(cursor)));
        if (unseen == 0 && watch != null) {
            watch.join(watches);
        }
        List<QueueContents.Arrival> fresh =
                latest.stream().skip(Math.max(0, latest.size() - unseen)).toList();
        return new QueueContents.Arrivals(fresh, stamp + count, unseen - fresh.size());
    }

    private static int shownWeight(Message message) {
        return message.weight() - Math.max(0, message.body().size() - MAX_BODY_BYTES);
    }

    private long seenBy(String cursor) {
        String number = cursor.startsWith(stamp) ? cursor.substring(stamp.length()) : "";
        return number.matches("[0-9]{1,18}") ? Long.parseLong(number) : 0;
    }
}
