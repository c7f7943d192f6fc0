package io.millrace.journal.raft;

import org.jspecify.annotations.Nullable;

/** What passes between nodes. Sent by position. */
enum Topic {
    /** From node to node, without a look inside. */
    NODE,
    COMMIT,
    CHANGE_MEMBERS,
    APPEND,
    VOTE,
    TIMEOUT_NOW,
    INSTALL_SNAPSHOT;

    private static final Topic[] ALL = values();

    /** Returns null for one that only a later release knows. */
    static @Nullable Topic withNumber(int number) {
        return number >= 0 && number < ALL.length ? ALL[number] : null;
    }

    @SuppressWarnings("EnumOrdinal")
    int number() {
        return ordinal();
    }
}
