package io.millrace.engine.command.access;

import java.util.List;
import java.util.Locale;

/** A user's standing beyond permissions. Users may carry other tags too, which mean nothing to the broker. */
public enum Tag {
    MANAGEMENT,
    POLICYMAKER,
    MONITORING,
    ADMINISTRATOR,
    /** May send a message in another user's name. No other tag includes it. */
    IMPERSONATOR;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether one of these tags is this one, or includes it. */
    public boolean isIn(List<String> tags) {
        return tags.contains(label())
                || switch (this) {
                    case MANAGEMENT -> POLICYMAKER.isIn(tags) || MONITORING.isIn(tags);
                    case POLICYMAKER, MONITORING -> ADMINISTRATOR.isIn(tags);
                    case ADMINISTRATOR, IMPERSONATOR -> false;
                };
    }
}
