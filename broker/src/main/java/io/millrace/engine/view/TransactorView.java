package io.millrace.engine.view;

import io.millrace.engine.command.transaction.ProducerId;
import java.util.List;

/** A transactional id and its latest transaction. */
public interface TransactorView {
    /** Stored by position. */
    enum State {
        EMPTY,
        OPEN,
        COMMITTED,
        ABORTED
    }

    String name();

    ProducerId producer();

    State state();

    int timeoutMillis();

    /** When its latest transaction began, or -1. */
    long startMillis();

    /** Those in its open transaction. */
    List<PartitionView> partitions();
}
