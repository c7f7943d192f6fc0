package io.millrace.node;

/** Whether a client may publish now. */
public enum Admission {
    OPEN,
    /** The journal is behind for a moment; the client need not be told. */
    BUSY,
    LOW_ON_DISK,
    LOW_ON_MEMORY
}
