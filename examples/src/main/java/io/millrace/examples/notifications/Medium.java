package io.millrace.examples.notifications;

import java.util.Locale;

/** A way to reach a person. Each has a queue of its own, so an outage of one holds up no other. */
enum Medium {
    EMAIL("email"),
    SMS("phone"),
    PUSH("device");

    private final String header;

    Medium(String header) {
        this.header = header;
    }

    /** The header that holds the person's address. */
    String header() {
        return header;
    }

    String queue() {
        return "notifications." + name().toLowerCase(Locale.ROOT);
    }
}
