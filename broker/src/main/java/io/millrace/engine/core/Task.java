package io.millrace.engine.core;

import io.millrace.codec.Encoder;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import java.util.Comparator;

/** An object with work of its own to do: right after the current command, or at a time that checkpoints keep. */
public abstract class Task extends Persistent {
    public static final long NEVER = Long.MAX_VALUE;

    static final Comparator<Task> BY_TIME =
            Comparator.<Task>comparingLong(task -> task.dueMillis).thenComparingLong(Task::id);

    private final Context context;
    private long dueMillis = NEVER;

    boolean onAgenda;

    protected Task(Context context) {
        super(context.store());
        this.context = context;
    }

    protected Task(Context context, Saved saved) {
        super(context.store(), saved);
        this.context = context;
        this.dueMillis = saved.state().number();
        if (dueMillis != NEVER) {
            context.timers().add(this);
        }
    }

    /** Does what there is to do. If it is due, it must move its timer on, or use up the allowance of work. */
    protected abstract void run();

    /** Writes the subclass's own fields. */
    protected abstract void writeFields(Encoder out);

    protected final Context context() {
        return context;
    }

    protected final boolean isDue() {
        return dueMillis <= context.nowMillis();
    }

    /** Runs it once the current command is done. */
    public final void runSoon() {
        context.addToAgenda(this);
    }

    /** Runs it at this time or earlier. Waking early is harmless, and cheaper than keeping the timer exact. */
    protected final void runBy(long millis) {
        if (millis < dueMillis) {
            runAt(millis);
        }
    }

    protected final void runAt(long millis) {
        touch();
        if (dueMillis != NEVER) {
            context.timers().remove(this);
        }
        dueMillis = millis;
        if (millis != NEVER) {
            context.timers().add(this);
        }
    }

    protected final void endTask() {
        runAt(NEVER);
        markDeleted();
    }

    @Override
    protected final void write(Encoder out) {
        writeFields(out.number(dueMillis));
    }

    long dueMillis() {
        return dueMillis;
    }
}
