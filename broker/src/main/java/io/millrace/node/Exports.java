package io.millrace.node;

import static java.util.Objects.requireNonNull;

import io.millrace.journal.Journal;
import io.millrace.store.Export;
import io.millrace.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Serves this node's checkpoint to the peers that are catching up, one export for each. */
final class Exports implements AutoCloseable {
    private static final class Visit {
        private final long attempt;
        private @Nullable Export export;
        private PeerMessage.@Nullable Fetch unanswered;
        private volatile boolean busy;

        Visit(long attempt) {
            this.attempt = attempt;
        }
    }

    private final Store store;
    private final Checkpointer checkpointer;
    private final Executor background;
    private final Map<Integer, Visit> visits = new TreeMap<>();
    private final List<Visit> ending = new ArrayList<>();

    Exports(Store store, Checkpointer checkpointer, Executor background) {
        this.store = store;
        this.checkpointer = checkpointer;
        this.background = background;
    }

    /** Returns false if the request belongs to an attempt that is over. */
    boolean onFetch(int node, PeerMessage.Fetch fetch) {
        Visit visit = visits.get(node);
        if (visit == null || visit.attempt != fetch.attempt()) {
            if (fetch.step() > 0) {
                return false;
            }
            end(node);
            visit = new Visit(fetch.attempt());
            visits.put(node, visit);
        }
        visit.unanswered = fetch;
        return true;
    }

    /** An export keeps dead segments on the disk, so it lasts only while its peer says that it is fetching. */
    void step(Journal journal, Roster roster, long nowMillis) {
        if (visits.isEmpty() && ending.isEmpty()) {
            return;
        }
        for (int node : List.copyOf(visits.keySet())) {
            PeerMessage.Pulse pulse = roster.pulseOf(node);
            if (pulse == null || !pulse.fetching()) {
                end(node);
            } else {
                serve(node, requireNonNull(visits.get(node)), journal, nowMillis);
            }
        }
        ending.removeIf(visit -> !visit.busy && close(visit));
    }

    void endAll() {
        List.copyOf(visits.keySet()).forEach(this::end);
    }

    @Override
    public void close() {
        endAll();
        ending.forEach(Exports::close);
    }

    private void serve(int node, Visit visit, Journal journal, long nowMillis) {
        PeerMessage.Fetch fetch = visit.unanswered;
        if (fetch == null || visit.busy) {
            return;
        }
        if (visit.export == null && store.checkpointIndex() < fetch.atLeast()) {
            if (checkpointer.lastIndex() >= fetch.atLeast()
                    && !checkpointer.isRunning()
                    && !checkpointer.isWaitingForRoom()) {
                checkpointer.dueBy(nowMillis);
            }
        } else if (visit.export != null || !checkpointer.isRunning()) {
            Export export = visit.export == null ? store.export() : visit.export;
            visit.export = export;
            visit.unanswered = null;
            visit.busy = true;
            background.execute(() -> {
                byte[] answer = export.answer(fetch.request());
                visit.busy = false;
                journal.send(node, new PeerMessage.Fetched(fetch.attempt(), fetch.step(), answer).encode());
            });
        }
    }

    private void end(int node) {
        Visit visit = visits.remove(node);
        if (visit != null) {
            ending.add(visit);
        }
    }

    private static boolean close(Visit visit) {
        if (visit.export != null) {
            visit.export.close();
        }
        return true;
    }
}
