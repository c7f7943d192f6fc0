package io.millrace.engine;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Submission;
import io.millrace.engine.core.Stored;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;

/** A node, as a source of commands. */
final class Origin extends Persistent {
    private final int node;
    private long incarnation;
    private long nextSequence;
    private int featureLevel;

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
    }

    int node() {
        return node;
    }

    long incarnation() {
        return incarnation;
    }

    int featureLevel() {
        return featureLevel;
    }

    void setFeatureLevel(int level) {
        touch();
        featureLevel = level;
    }

    /** Moves on if this is the node's next submission, and says whether it was. */
    boolean advance(Submission submission) {
        boolean next = submission.sequence() == 0
                ? submission.incarnation() > incarnation
                : submission.incarnation() == incarnation && submission.sequence() == nextSequence;
        if (next) {
            touch();
            incarnation = submission.incarnation();
            nextSequence = submission.sequence() + 1;
        }
        return next;
    }

    @Override
    protected int kind() {
        return Stored.ORIGIN;
    }

    @Override
    protected void write(Encoder out) {
        out.number(node).number(incarnation).number(nextSequence).number(featureLevel);
    }
}
