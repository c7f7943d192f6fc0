package io.millrace.engine.stream;

import io.millrace.codec.Encoder;
import io.millrace.engine.core.Stored;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import java.util.Collections;
import java.util.SortedMap;

/** The defaults that clients have given the streams of one virtual host. */
final class StreamDefaults extends Persistent {
    private final long hostId;
    private SortedMap<String, String> settings = Collections.emptySortedMap();

    StreamDefaults(Store store, long hostId) {
        super(store);
        this.hostId = hostId;
    }

    StreamDefaults(Store store, Saved saved) {
        super(store, saved);
        this.hostId = saved.state().number();
        this.settings = saved.state().textMap();
    }

    long hostId() {
        return hostId;
    }

    SortedMap<String, String> settings() {
        return settings;
    }

    void set(SortedMap<String, String> changed) {
        touch();
        settings = changed;
    }

    void delete() {
        markDeleted();
    }

    @Override
    protected int kind() {
        return Stored.STREAM_DEFAULTS;
    }

    @Override
    protected void write(Encoder out) {
        out.number(hostId).textMap(settings);
    }
}
