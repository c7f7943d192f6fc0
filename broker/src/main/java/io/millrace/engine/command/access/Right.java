package io.millrace.engine.command.access;

import java.util.Locale;

/** What a user may be allowed to do with a name. */
public enum Right {
    CONFIGURE,
    WRITE,
    READ;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
