package io.millrace.engine.transaction;

import io.millrace.engine.command.transaction.ProducerId;

/** A saved object that holds a transaction's writes until it ends. */
public interface Participant {
    long id();

    boolean isDeleted();

    /** It cannot refuse. The epoch may be a later one than its writes had. */
    void endTransaction(ProducerId producer, boolean commit);
}
