package io.millrace.engine.queue;

import io.millrace.engine.core.Context;
import io.millrace.engine.routing.Target;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import io.millrace.store.activity.Spot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The copies of one message, perhaps in several forms, which enter their queues together or not at all. */
public final class Copies {
    private record Copy(Target target, Entry entry) {}

    private record Load(long count, long bytes) {}

    private final Context context;
    private final List<Copy> copies = new ArrayList<>();
    private final Map<Long, Load> loads = new HashMap<>();

    public Copies(Context context) {
        this.context = context;
    }

    /** Returns false, and leaves it out, if there is no room for it. A repeat and a dead letter that would loop need none. */
    public boolean add(Target target, Entry entry) {
        Message message = entry.message();
        if (DeadLetters.wouldLoop(message.envelope(), target) || target.isRepeat(message)) {
            return true;
        }
        Load before = loads.getOrDefault(target.id(), new Load(0, 0));
        Load load = new Load(before.count + 1, before.bytes + message.body().size());
        if (!target.hasRoomFor(load.count, load.bytes)) {
            return false;
        }
        loads.put(target.id(), load);
        copies.add(new Copy(target, entry));
        return true;
    }

    /** Returns where they lie. */
    public List<Spot> carryOut() {
        List<Spot> spots = new ArrayList<>(copies.size());
        for (Copy copy : copies) {
            Spot spot = copy.target.accept(copy.entry);
            if (spot != null) {
                spots.add(spot);
            }
            // It may push another message out of a full queue.
            context.allowWork(1L + DeadLetters.cost(copy.entry.message()));
        }
        return spots;
    }
}
