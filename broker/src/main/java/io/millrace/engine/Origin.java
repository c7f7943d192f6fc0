package io.millrace.engine;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Submission;
import io.millrace.engine.core.Stored;
import io.millrace.engine.view.NodeView;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import java.util.Collections;
import java.util.SortedMap;

/** A node, as a source of commands. */
public final class Origin extends Persistent implements NodeView {
    private static final long ENDED = -2;

    /** The feature level of a node that has left the cluster, and holds nobody back. */
    private static final int GONE = 0;

    private final int node;
    private long incarnation;
    private long nextSequence;
    private int featureLevel;
    private SortedMap<String, String> endpoints = Collections.emptySortedMap();

    Origin(Store store, int node) {
        super(store);
        this.node = node;
    }

    Origin(Store store, Saved saved) {
        super(store, saved);
        Decoder in = saved.state();
        this.node = in.count();
        this.incarnation = in.number();
        this.nextSequence = in.number();
        this.featureLevel = in.count();
        this.endpoints = in.textMap();
    }

    @Override
    public int node() {
        return node;
    }

    @Override
    public SortedMap<String, String> endpoints() {
        return endpoints;
    }

    /** Its latest, or 0. */
    public long incarnation() {
        return incarnation;
    }

    /** Whether that incarnation may still have clients. */
    public boolean isLive() {
        return nextSequence > 0;
    }

    public boolean isMember() {
        return featureLevel != GONE;
    }

    /** Whether the submission was applied, or never will be. */
    public boolean isPast(Submission submission) {
        if (submission.incarnation() != incarnation) {
            return submission.incarnation() < incarnation;
        }
        return !isLive() || (submission.sequence() != Submission.LAST && submission.sequence() < nextSequence);
    }

    int featureLevel() {
        return featureLevel;
    }

    void setFeatureLevel(int level) {
        touch();
        featureLevel = level;
    }

    void announce(SortedMap<String, String> current) {
        touch();
        endpoints = current;
    }

    void leave() {
        setFeatureLevel(GONE);
    }

    /** Moves on if this is the node's next submission, and says whether it was. */
    boolean advance(Submission submission) {
        long sequence = submission.sequence();
        boolean next = sequence == 0
                ? submission.incarnation() > incarnation
                : submission.incarnation() == incarnation
                        && (sequence == Submission.LAST || (isLive() && sequence == nextSequence));
        if (next) {
            touch();
            incarnation = submission.incarnation();
            nextSequence = sequence == Submission.LAST ? ENDED : sequence + 1;
        }
        return next;
    }

    @Override
    protected int kind() {
        return Stored.ORIGIN;
    }

    @Override
    protected void write(Encoder out) {
        out.number(node)
                .number(incarnation)
                .number(nextSequence)
                .number(featureLevel)
                .textMap(endpoints);
    }
}
