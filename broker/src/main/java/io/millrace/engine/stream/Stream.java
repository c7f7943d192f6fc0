package io.millrace.engine.stream;

import io.millrace.codec.Encoder;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.engine.view.StreamView;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;

/** A named set of partitions with common settings. */
public final class Stream extends Persistent implements StreamView {
    private final Context context;
    private final Streams streams;
    private final String name;
    private final List<Partition> partitions = new ArrayList<>(1);
    private SortedMap<String, String> settings;
    private StreamOptions options;

    Stream(Context context, Streams streams, String name, SortedMap<String, String> settings) {
        super(context.store());
        this.context = context;
        this.streams = streams;
        this.name = name;
        this.settings = settings;
        this.options = streams.optionsFor(settings);
    }

    Stream(Context context, Saved saved, Streams streams) {
        super(context.store(), saved);
        this.context = context;
        this.streams = streams;
        this.name = saved.state().text();
        this.settings = saved.state().textMap();
        this.options = streams.optionsFor(settings);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public SortedMap<String, String> settings() {
        return settings;
    }

    @Override
    public List<Partition> partitions() {
        return partitions;
    }

    StreamOptions options() {
        return options;
    }

    /** Returns the partition's index. */
    int adopt(Partition partition) {
        streams.shared().countPartitions(1);
        partitions.add(partition);
        return partitions.size() - 1;
    }

    void growTo(int count) {
        while (partitions.size() < count) {
            var unused = new Partition(context, this);
        }
    }

    void configure(SortedMap<String, String> changed) {
        touch();
        settings = changed;
        options = streams.optionsFor(changed);
        partitions.forEach(Partition::review);
    }

    void delete() {
        markDeleted();
        streams.shared().countPartitions(-partitions.size());
        partitions.forEach(Partition::delete);
    }

    @Override
    protected int kind() {
        return Stored.STREAM;
    }

    @Override
    protected void write(Encoder out) {
        out.number(streams.hostId()).text(name).textMap(settings);
    }
}
