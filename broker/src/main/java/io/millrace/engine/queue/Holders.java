package io.millrace.engine.queue;

import io.millrace.codec.Digest;
import io.millrace.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * Which consumer has each group of a queue whose groups stick to their consumers. Groups share a fixed number of slots, so their
 * number costs nothing. Each consumer saves its own slots.
 */
final class Holders {
    private static final int SLOTS = 1_024;

    private @Nullable Subscriber @Nullable [] bySlot;

    void add(Subscriber subscriber) {
        subscriber.groupSlots().forEach(slot -> slots()[slot] = subscriber);
    }

    void remove(Subscriber subscriber) {
        subscriber.groupSlots().forEach(slot -> slots()[slot] = null);
    }

    /** Who is to get the message that is next for this consumer. That is the consumer itself, unless another has the group. */
    Subscriber choose(Subscriber next, Message message) {
        byte[] group = message.envelope().sent().group();
        if (group == null) {
            return next;
        }
        int slot = (int) (Digest.of(group).low() >>> 32) & (SLOTS - 1);
        Subscriber holder = slots()[slot];
        if (holder == null) {
            slots()[slot] = next.takeGroupSlot(slot) ? next : null;
            return next;
        }
        Selection selection = holder.selection();
        return holder == next || selection == null || selection.matches(message) ? holder : next;
    }

    private @Nullable Subscriber[] slots() {
        if (bySlot == null) {
            bySlot = new Subscriber[SLOTS];
        }
        return bySlot;
    }
}
