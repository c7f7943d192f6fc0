package io.millrace.engine.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Encoder;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.command.stream.Placement;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.engine.meter.Meter;
import io.millrace.engine.policy.Governed;
import io.millrace.engine.policy.PolicyKeys;
import io.millrace.engine.routing.Target;
import io.millrace.engine.view.Ruling;
import io.millrace.engine.view.StreamView;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.message.kafka.RecordMapping;
import io.millrace.store.Entry;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.activity.Spot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** A named set of partitions with common settings. */
public final class Stream extends Persistent implements StreamView, Target, Governed {
    private final Context context;
    private final Streams streams;
    private final Meter meter;
    private final String name;
    private final long createdMillis;
    private final List<Partition> partitions = new ArrayList<>(1);
    private SortedMap<String, String> settings;
    private StreamOptions options;
    private Ruling ruling = Ruling.NONE;

    /** Those of the declaration that made it, if one did. */
    private Fields arguments = Fields.EMPTY;

    private Placement placement = Placement.NONE;

    /** From then on its replicas may differ, so the engine must not read it. */
    private boolean everCompacted;

    /** The id of the user against whose limit it counts, or 0. */
    private long creator;

    Stream(Context context, Streams streams, String name, SortedMap<String, String> settings) {
        super(context.store());
        this.context = context;
        this.streams = streams;
        this.meter = new Meter(streams.hostMeter());
        this.name = name;
        this.createdMillis = context.nowMillis();
        this.settings = settings;
        this.options = streams.optionsFor(settings);
    }

    Stream(Context context, Saved saved, Streams streams) {
        super(context.store(), saved);
        this.context = context;
        this.streams = streams;
        this.meter = new Meter(streams.hostMeter());
        this.name = saved.state().text();
        this.createdMillis = saved.state().signed();
        this.settings = saved.state().textMap();
        this.everCompacted = saved.state().flag();
        this.creator = saved.state().number();
        this.placement = Placement.read(saved.state());
        this.arguments = Fields.read(saved.state());
        this.ruling = Ruling.read(saved.state());
        this.options = ruledOptions();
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
    public long createdMillis() {
        return createdMillis;
    }

    @Override
    public long retentionMillis() {
        return options.retentionMillis();
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public List<Partition> partitions() {
        return partitions;
    }

    /** The offsets that it keeps, in all partitions. */
    public long size() {
        return partitions.stream()
                .mapToLong(partition -> partition.end() - partition.start())
                .sum();
    }

    public Meter meter() {
        return meter;
    }

    public long creator() {
        return creator;
    }

    public void setCreator(long user) {
        touch();
        creator = user;
    }

    public Fields arguments() {
        return arguments;
    }

    public void setArguments(Fields declared) {
        touch();
        arguments = declared;
    }

    @Override
    public Policy.Scope scope() {
        return Policy.Scope.STREAMS;
    }

    @Override
    public Ruling ruling() {
        return ruling;
    }

    @Override
    public void obey(Ruling next) {
        touch();
        ruling = next;
        configure(settings);
    }

    public List<Feed.Reader> readers() {
        return streams.feedsOf(name).stream().map(Feed::reader).toList();
    }

    public int feedCount() {
        return streams.feedsOf(name).size();
    }

    @Override
    public String describe() {
        return "stream '" + name + "'";
    }

    @Override
    public boolean hasRoomFor(long count, long bytes) {
        return true;
    }

    @Override
    public boolean hasRoomForDeadLetter(long bytes) {
        return true;
    }

    @Override
    public Spot accept(Entry entry) {
        return append(entry);
    }

    @Override
    public Spot append(Entry entry) {
        return partitionFor(entry.message().envelope()).append(entry.message());
    }

    @Override
    public boolean onRefused(Message message) {
        throw new IllegalStateException("a stream always has room");
    }

    boolean wasEverCompacted() {
        return everCompacted || options.compacts();
    }

    void onAppend(int partition) {
        for (Feed feed : streams.feedsOf(name)) {
            feed.onAppend(partition);
        }
    }

    /** Messages with one key, or else with one routing key, share a partition and so keep their order. */
    Partition partitionFor(Envelope envelope) {
        if (partitions.size() == 1) {
            return partitions.get(0);
        }
        byte[] key = envelope.sent().key();
        return partitions.get(RecordMapping.partitionOf(
                key != null ? key : envelope.address().key().getBytes(UTF_8), partitions.size()));
    }

    Meter hostMeter() {
        return streams.hostMeter();
    }

    String hostName() {
        return streams.hostName();
    }

    AllStreams shared() {
        return streams.shared();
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

    void growTo(int count, Placement ofNew) {
        touch();
        placement = placement.followedBy(ofNew, partitions.size(), count);
        while (partitions.size() < count) {
            var unused = new Partition(context, this);
        }
    }

    void configure(SortedMap<String, String> changed) {
        touch();
        everCompacted |= options.compacts();
        settings = changed;
        options = ruledOptions();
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
        out.number(streams.hostId())
                .text(name)
                .signed(createdMillis)
                .textMap(settings)
                .flag(everCompacted)
                .number(creator);
        placement.write(out);
        arguments.write(out);
        ruling.write(out);
    }

    /** A policy goes before the stream's own settings. */
    private StreamOptions ruledOptions() {
        Arguments definition = new Arguments(ruling.definition(), describe());
        Map<String, String> ruled = new HashMap<>(settings);
        if (definition.has(PolicyKeys.MAX_AGE)) {
            ruled.put("retention.ms", String.valueOf(definition.interval(PolicyKeys.MAX_AGE, 0)));
        }
        if (definition.has(PolicyKeys.MAX_BYTES)) {
            ruled.put(
                    "retention.bytes", String.valueOf(definition.integer(PolicyKeys.MAX_BYTES, 0, Long.MAX_VALUE, 0)));
        }
        return streams.optionsFor(ruled);
    }
}
