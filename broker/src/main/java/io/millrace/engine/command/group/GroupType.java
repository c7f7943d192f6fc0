package io.millrace.engine.command.group;

import java.util.Locale;

/** How a group's members agree on who reads what. Stored by position. */
public enum GroupType {
    /** All members join each generation, and one of them divides the work. */
    CLASSIC,
    /** The broker divides the partitions, and each member follows at its own pace. */
    CONSUMER,
    /** The same, but several members may read one partition, and compete for its records. */
    SHARE;

    /** Its name in messages, and the prefix of the group settings that concern it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
