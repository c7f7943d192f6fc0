package io.millrace.store.activity;

import io.millrace.message.Labels;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Takes events on the engine's thread, and passes them on a page at a time. */
public final class Recorder {
    private final PageWriter page = new PageWriter();
    private final @Nullable ActivityFiles files;
    private final Executor background;
    private long index;
    private long timeMillis;

    /** @param files null to record nothing */
    public Recorder(@Nullable ActivityFiles files, Executor background) {
        this.files = files;
        this.background = background;
    }

    public static Recorder off() {
        return new Recorder(null, Runnable::run);
    }

    /** Lets a caller spare itself the work of describing an event. */
    public boolean isOn() {
        return files != null;
    }

    /** That of the batch. */
    public long timeMillis() {
        return timeMillis;
    }

    public void beginBatch(long batchIndex, long batchMillis) {
        index = batchIndex;
        timeMillis = batchMillis;
        if (files != null && files.takeGap()) {
            add(new Event(timeMillis, Happening.GAP, "", "", "", List.of(), 0, null, Labels.NONE));
        }
    }

    public void add(Event event) {
        if (files != null) {
            page.add(event);
            if (page.size() >= files.limits().pageBytes()) {
                finishPage();
            }
        }
    }

    /** Passes on what it has, so that a search finds it. */
    public void flush() {
        if (page.size() > 0) {
            finishPage();
        }
    }

    /** The same, and even without an event the files then show that they have all up to this batch. */
    public void flushUpTo(long batchIndex) {
        index = batchIndex;
        finishPage();
    }

    private void finishPage() {
        if (files != null) {
            files.offer(new Page(index, page.finish()));
            background.execute(files::write);
        }
    }
}
