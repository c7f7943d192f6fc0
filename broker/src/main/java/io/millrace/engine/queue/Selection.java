package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.message.Message;
import io.millrace.message.selector.Selector;
import io.millrace.message.selector.Subject;
import io.millrace.store.OffsetSet;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import java.util.Map;
import java.util.TreeMap;

/**
 * One selector's progress through a queue, which all its consumers share. It looks at a message once each time that the message
 * comes to wait. It is saved, because how far a batch gets depends on how much it has to look at.
 */
public final class Selection extends Persistent {
    /** A unit of the batch's work is a look at a message, and so are this many of its bytes or of the selector's steps. */
    private static final int STEPS_PER_WORK = 512;

    /** All that wait below the position have been refused, except those that came to wait after it had passed. */
    private static final class Cursor {
        long position;
        OffsetSet latecomers = new OffsetSet();
    }

    private final Context context;
    private final Queue queue;
    private final Selector selector;
    private final Candidates candidates = new Candidates();
    private final Map<Integer, Cursor> cursorsByLevel = new TreeMap<>();
    private int consumerCount;

    Selection(Context context, Queue queue, Selector selector) {
        super(context.store());
        this.context = context;
        this.queue = queue;
        this.selector = selector;
    }

    Selection(Context context, Saved saved, Restored restored) {
        super(context.store(), saved);
        Decoder in = saved.state();
        this.context = context;
        this.queue = restored.get(Queue.class, in.number());
        this.selector = Selector.parse(in.text());
        for (int left = in.count(); left > 0; left--) {
            Cursor cursor = new Cursor();
            cursorsByLevel.put(in.count(), cursor);
            cursor.position = in.number();
            cursor.latecomers = OffsetSet.read(in);
        }
    }

    public String text() {
        return selector.text();
    }

    Queue queue() {
        return queue;
    }

    Candidates candidates() {
        return candidates;
    }

    /** Returns how many it has now. */
    int countConsumers(int change) {
        consumerCount += change;
        return consumerCount;
    }

    void delete() {
        markDeleted();
    }

    void onWaiting(int level, long offset) {
        Cursor cursor = cursorsByLevel.get(level);
        if (cursor != null && offset < cursor.position) {
            touch();
            cursor.latecomers.add(offset);
        }
    }

    /** The first waiting message that it has not refused, or {@link OffsetSet#NONE}. */
    long firstOpen(Ledger ledger) {
        Cursor cursor = cursorsByLevel.get(ledger.level());
        if (cursor == null) {
            return ledger.waitingFrom(0);
        }
        for (long late = cursor.latecomers.first(); late != OffsetSet.NONE; late = cursor.latecomers.first()) {
            long waiting = ledger.waitingFrom(late);
            if (waiting == late) {
                return late;
            }
            touch();
            cursor.latecomers.removeBelow(waiting == OffsetSet.NONE ? cursor.position : waiting);
        }
        return ledger.waitingFrom(cursor.position);
    }

    /** Moves on until {@link #firstOpen} is a match. Returns false if there is none, or the batch has no more time. */
    boolean seek(Ledger ledger) {
        for (long offset = firstOpen(ledger); offset != OffsetSet.NONE && queue.mayGoOn(); offset = firstOpen(ledger)) {
            if (matches(ledger.read(offset).message())) {
                return true;
            }
            context.spendWork(1);
            touch();
            Cursor cursor = cursorsByLevel.computeIfAbsent(ledger.level(), level -> new Cursor());
            cursor.latecomers.remove(offset);
            cursor.position = Math.max(cursor.position, offset + 1);
        }
        return false;
    }

    boolean matches(Message message) {
        Subject subject = new Subject(message.envelope());
        boolean matches = selector.matches(subject);
        context.spendWork((subject.steps() + message.weight() - message.body().size()) / STEPS_PER_WORK);
        return matches;
    }

    @Override
    protected int kind() {
        return Stored.SELECTION;
    }

    @Override
    protected void write(Encoder out) {
        out.number(queue.id()).text(selector.text()).number(cursorsByLevel.size());
        cursorsByLevel.forEach(
                (level, cursor) -> cursor.latecomers.write(out.number(level).number(cursor.position)));
    }
}
