package io.millrace.engine.core;

import io.millrace.engine.effect.Effect;
import io.millrace.engine.effect.EffectSink;
import io.millrace.engine.meter.Meters;
import io.millrace.store.Store;
import io.millrace.store.activity.Recorder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The surroundings in which a command runs. */
public final class Context {
    /** Units of long work, such as expiring a message, that one batch may do before it leaves the rest to the next. */
    private static final int WORK_PER_BATCH = 10_000;

    private final Store store;
    private final EffectSink sink;
    private final Recorder recorder;
    private final Witness witness;
    private final Progress progress;
    private final Meters meters = new Meters();
    private final TreeSet<Task> timers = new TreeSet<>(Task.BY_TIME);
    private final ArrayDeque<Task> agenda = new ArrayDeque<>();
    private long workLeft;

    public Context(Store store, EffectSink sink, Recorder recorder) {
        List<Progress> saved = new ArrayList<>();
        store.load(Stored.PROGRESS, state -> saved.add(new Progress(store, state)));
        this.store = store;
        this.sink = sink;
        this.recorder = recorder;
        this.witness = new Witness(recorder);
        this.progress = saved.isEmpty() ? new Progress(store) : saved.get(0);
    }

    public Store store() {
        return store;
    }

    public Progress progress() {
        return progress;
    }

    public Witness witness() {
        return witness;
    }

    public Meters meters() {
        return meters;
    }

    public long nowMillis() {
        return progress.timeMillis();
    }

    public void emit(long client, Effect effect) {
        progress.digest(client + 31 * (effect.session() + 31 * effect.fingerprint()));
        sink.emit(client, effect);
    }

    public void beginBatch(long index, long timeMillis) {
        progress.advanceTo(timeMillis);
        meters.advanceTo(nowMillis());
        recorder.beginBatch(index, nowMillis());
        workLeft = WORK_PER_BATCH;
    }

    public boolean mayWork() {
        return workLeft > 0;
    }

    public void spendWork(long units) {
        workLeft -= units;
    }

    /** Lets work that a client's own command makes necessary keep pace with those commands. */
    public void allowWork(long units) {
        workLeft += units;
    }

    /** When a batch is next needed even if no command comes, or {@link Task#NEVER}. */
    public long nextDueMillis() {
        return timers.isEmpty() ? Task.NEVER : timers.first().dueMillis();
    }

    public boolean mayRunTimer() {
        return mayWork() && nextDueMillis() <= nowMillis();
    }

    public void runFirstTimer() {
        spendWork(1);
        addToAgenda(timers.first());
        runAgenda();
    }

    /** Its task does not run until something sets its timer again. */
    public void cancelFirstTimer() {
        timers.first().runAt(Task.NEVER);
    }

    /** Tasks run from this list, never from each other, so a chain of dead letters cannot overflow the stack. */
    public void runAgenda() {
        for (Task task = agenda.poll(); task != null; task = agenda.poll()) {
            task.onAgenda = false;
            if (!task.isDeleted()) {
                task.run();
            }
        }
    }

    void addToAgenda(Task task) {
        if (!task.onAgenda) {
            task.onAgenda = true;
            agenda.add(task);
        }
    }

    NavigableSet<Task> timers() {
        return timers;
    }
}
