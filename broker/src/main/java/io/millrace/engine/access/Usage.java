package io.millrace.engine.access;

/** The connections and channels of a user or a virtual host. They are counted again at start-up, and so are not saved. */
public final class Usage {
    private long connections;
    private long channels;

    public long connections() {
        return connections;
    }

    public long channels() {
        return channels;
    }

    public void addConnections(int change) {
        connections += change;
    }

    public void addChannels(int change) {
        channels += change;
    }
}
