package io.millrace.engine.core;

import io.millrace.store.Store;

/** The numbers under which the engine's objects and rows are stored. None may ever change its meaning. */
public final class Stored {
    public static final int PROGRESS = 1;
    public static final int ORIGIN = 2;
    public static final int VIRTUAL_HOST = 3;
    public static final int EXCHANGE = 4;
    public static final int QUEUE = 5;
    public static final int LEDGER = 6;
    public static final int BINDING = 7;
    public static final int CLIENT = 8;
    public static final int SESSION = 9;
    public static final int CONSUMER = 10;
    public static final int LEASE_PAGE = 11;
    public static final int SETTLEMENTS = 12;
    public static final int STREAM = 13;
    public static final int PARTITION = 14;
    public static final int TRANSACTOR = 15;
    public static final int BORROWER = 55;
    public static final int REDRIVE = 60;
    public static final int SELECTION = 64;
    public static final int FEED = 30;
    public static final int GROUP = 31;
    public static final int GROUP_SETTINGS = 32;
    public static final int PENDING_OFFSETS = 33;
    public static final int CLASSIC_MEMBERSHIP = 34;
    public static final int CLASSIC_MEMBER = 35;
    public static final int ASSIGNED_MEMBERSHIP = 36;
    public static final int ASSIGNED_MEMBER = 37;
    public static final int SHARE_PARTITION = 38;
    public static final int RECEIPTS = 110;
    public static final int DUTY = 111;
    public static final int TOPIC = 70;
    public static final int SUBSCRIPTION = 71;
    public static final int STREAM_DEFAULTS = 29;
    public static final int ACCOUNT = 90;
    public static final int SEED = 91;
    public static final int POLICIES = 100;
    public static final int POLICY = 101;
    public static final int PARAMETER = 102;

    /** Keyed by ledger, deadline and offset. */
    public static final int EXPIRY_ROW = Store.FIRST_FREE_TAG;

    /** Keyed by ledger and offset. */
    public static final int HISTORY_ROW = Store.FIRST_FREE_TAG + 1;

    /** Keyed by partition and the section's end. */
    public static final int SECTION_ROW = Store.FIRST_FREE_TAG + 2;

    /** Keyed by partition and producer. */
    public static final int SEQUENCE_ROW = Store.FIRST_FREE_TAG + 3;

    /** Keyed by partition and the offset of the transaction's marker. */
    public static final int ABORTED_ROW = Store.FIRST_FREE_TAG + 4;

    /** Keyed by ledger, due time and offset. */
    public static final int HELD_ROW = Store.FIRST_FREE_TAG + 20;

    /** Keyed by ledger and the digest of a group's name. */
    public static final int GROUP_LINE_ROW = Store.FIRST_FREE_TAG + 21;

    /** Keyed by ledger and offset; it holds the group's next offset, and the one before. */
    public static final int GROUP_LINK_ROW = Store.FIRST_FREE_TAG + 22;

    /** Keyed by ledger and offset. */
    public static final int DUE_ROW = Store.FIRST_FREE_TAG + 18;

    /** Keyed by ledger and offset. */
    public static final int ERROR_ROW = Store.FIRST_FREE_TAG + 19;

    /** Keyed by generation and the digest of an id. */
    public static final int NOTE_ROW = Store.FIRST_FREE_TAG + 47;

    public static final int REPEAT_ROW = Store.FIRST_FREE_TAG + 23;

    /** Keyed by group, stream and partition index. */
    public static final int OFFSET_ROW = Store.FIRST_FREE_TAG + 24;

    /** Keyed by generation and the digest of a stamp. */
    public static final int RECEIPT_ROW = Store.FIRST_FREE_TAG + 60;

    private Stored() {}
}
