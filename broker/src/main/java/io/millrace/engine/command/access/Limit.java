package io.millrace.engine.command.access;

/** What a user or a virtual host may have only so many of, in the whole cluster. Stored by position. */
public enum Limit {
    CONNECTIONS("connection"),
    CHANNELS("channel"),
    /** Streams count too. */
    QUEUES("queue");

    private final String noun;

    Limit(String noun) {
        this.noun = noun;
    }

    public String noun() {
        return noun;
    }

    public String label() {
        return "max-" + noun + "s";
    }
}
