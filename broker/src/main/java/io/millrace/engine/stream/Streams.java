package io.millrace.engine.stream;

import static io.millrace.engine.command.Refusal.Reason.AGAINST_POLICY;
import static io.millrace.engine.command.Refusal.Reason.ALREADY_EXISTS;
import static io.millrace.engine.command.Refusal.Reason.BAD_PARTITION_COUNT;
import static io.millrace.engine.command.Refusal.Reason.BAD_SETTING;
import static io.millrace.engine.command.Refusal.Reason.NAME_TAKEN;
import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_ID;

import io.millrace.engine.command.stream.ConfigureDefaults;
import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.GrowStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamInfo;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.SmallSets;
import io.millrace.engine.core.Stored;
import io.millrace.engine.meter.Meter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The streams of one virtual host. */
public final class Streams {
    private final Context context;
    private final AllStreams all;
    private final long hostId;
    private final String hostName;
    private final Meter hostMeter;
    private final Predicate<String> isQueue;
    private final NavigableMap<String, Stream> byName = new TreeMap<>();
    private final Consumer<Stream> onDeleted;
    private final Map<Long, Stream> byId = new HashMap<>();
    private final List<Consumer<Stream>> listeners = new ArrayList<>(1);
    private @Nullable StreamDefaults defaults;

    /** By the name of their stream, each set in the order of creation. */
    private final Map<String, Set<Feed>> feeds = new HashMap<>();

    /** @param isQueue whether a queue has this name */
    public Streams(
            Context context,
            AllStreams all,
            long hostId,
            String hostName,
            Meter hostMeter,
            Predicate<String> isQueue,
            Consumer<Stream> onDeleted) {
        this.onDeleted = onDeleted;
        this.context = context;
        this.all = all;
        this.hostId = hostId;
        this.hostName = hostName;
        this.hostMeter = hostMeter;
        this.isQueue = isQueue;
    }

    public static void load(Context context, Restored restored, LongFunction<Streams> streamsOfHost) {
        context.store().load(Stored.STREAM_DEFAULTS, saved -> {
            StreamDefaults defaults = new StreamDefaults(context.store(), saved);
            streamsOfHost.apply(defaults.hostId()).defaults = defaults;
        });
        context.store().load(Stored.STREAM, saved -> {
            Streams streams = streamsOfHost.apply(saved.state().number());
            streams.remember(restored.add(new Stream(context, saved, streams)));
        });
        context.store().load(Stored.PARTITION, saved -> restored.add(new Partition(context, saved, restored)));
    }

    /** The listener hears of each stream that has come, grown or gone. */
    public void listen(Consumer<Stream> listener) {
        listeners.add(listener);
    }

    public Collection<Stream> all() {
        return byName.values();
    }

    public @Nullable String nameAfter(String name) {
        return byName.higherKey(name);
    }

    public @Nullable Stream find(StreamRef ref) {
        return ref.id() == 0 ? byName.get(ref.name()) : byId.get(ref.id());
    }

    public @Nullable Partition find(PartitionRef ref) {
        Stream stream = find(ref.stream());
        return stream == null ? null : (Partition) stream.partition(ref.index());
    }

    public Stream require(StreamRef ref) {
        Stream stream = find(ref);
        if (stream == null) {
            throw ref.id() == 0
                    ? NOT_FOUND.because("there is no stream '" + ref.name() + "'")
                    : UNKNOWN_ID.because("no stream has that id");
        }
        return stream;
    }

    public Partition require(PartitionRef ref) {
        Partition partition = find(ref);
        if (partition == null) {
            throw NOT_FOUND.because("stream '" + require(ref.stream()).name() + "' has no partition " + ref.index());
        }
        return partition;
    }

    /** Refuses a stream that cannot feed a queue. */
    public void requireReadable(String name) {
        if (require(StreamRef.named(name)).wasEverCompacted()) {
            throw PRECONDITION_FAILED.because(
                    "stream '" + name + "' is or was compacted, so it can be read only by fetching its records");
        }
    }

    public StreamInfo create(CreateStream request) {
        String name = request.name();
        if (byName.containsKey(name)) {
            throw ALREADY_EXISTS.because("Topic '" + name + "' already exists.");
        }
        if (isQueue.test(name)) {
            throw NAME_TAKEN.because("the name '" + name + "' is held by a queue");
        }
        if (request.partitions() < 1) {
            throw BAD_PARTITION_COUNT.because("a stream needs at least one partition, not " + request.partitions());
        }
        if (byName.size() >= request.maxStreams()) {
            throw AGAINST_POLICY.because("there are already " + byName.size() + " streams");
        }
        requireValid(name, request.settings());
        all.requireRoomFor(request.partitions());
        if (request.dryRun()) {
            return new StreamInfo(name, 0);
        }
        Stream stream = new Stream(context, this, name, request.settings());
        remember(stream);
        stream.growTo(request.partitions(), request.placement());
        listeners.forEach(listener -> listener.accept(stream));
        feedsOf(name).forEach(feed -> feed.attach(stream));
        return new StreamInfo(name, stream.id());
    }

    public void grow(GrowStream request) {
        Stream stream = require(request.stream());
        int count = stream.partitions().size();
        if (request.partitions() <= count) {
            throw BAD_PARTITION_COUNT.because("stream '" + stream.name() + "' already has " + count
                    + " partitions, and cannot grow to " + request.partitions());
        }
        all.requireRoomFor(request.partitions() - (long) count);
        if (!request.dryRun()) {
            stream.growTo(request.partitions(), request.placement());
            listeners.forEach(listener -> listener.accept(stream));
        }
    }

    public void configure(ConfigureStream request) {
        Stream stream = require(request.stream());
        NavigableMap<String, String> settings =
                request.removeAll() ? new TreeMap<>() : new TreeMap<>(stream.settings());
        request.removed().forEach(settings::remove);
        settings.putAll(request.set());
        requireValid(stream.name(), settings);
        if (!request.dryRun()) {
            stream.configure(settings);
        }
    }

    public void configure(ConfigureDefaults request) {
        NavigableMap<String, String> settings = request.removeAll() ? new TreeMap<>() : new TreeMap<>(defaults());
        request.removed().forEach(settings::remove);
        settings.putAll(request.set());
        optionsFor(settings);
        if (!request.dryRun() && !settings.equals(defaults())) {
            if (defaults == null) {
                defaults = new StreamDefaults(context.store(), hostId);
            }
            defaults.set(settings);
            onRulesChanged();
        }
    }

    public SortedMap<String, String> defaults() {
        return defaults == null ? Collections.emptySortedMap() : defaults.settings();
    }

    public StreamInfo delete(Stream stream) {
        byName.remove(stream.name());
        byId.remove(stream.id());
        stream.delete();
        all.onNameChanged(stream);
        listeners.forEach(listener -> listener.accept(stream));
        onDeleted.accept(stream);
        feedsOf(stream.name()).forEach(Feed::onStreamDeleted);
        return new StreamInfo(stream.name(), stream.id());
    }

    public void deleteAll() {
        List.copyOf(all()).forEach(this::delete);
        if (defaults != null) {
            defaults.delete();
        }
    }

    public void onRulesChanged() {
        for (Stream stream : all()) {
            SortedMap<String, String> settings = new TreeMap<>(stream.settings());
            if (optionsFor(settings).compacts() && !feedsOf(stream.name()).isEmpty()) {
                // A new default must not compact what a queue reads.
                settings.put("cleanup.policy", "delete");
            }
            stream.configure(settings);
        }
    }

    StreamOptions optionsFor(Map<String, String> settings) {
        Map<String, String> inForce =
                new HashMap<>(context.progress().streamRules().defaults());
        inForce.putAll(defaults());
        return StreamOptions.of(settings, inForce);
    }

    Set<Feed> feedsOf(String name) {
        return feeds.getOrDefault(name, Collections.emptySet());
    }

    void addFeed(Feed feed) {
        feeds.put(feed.streamName(), SmallSets.with(feedsOf(feed.streamName()), feed));
        Stream stream = byName.get(feed.streamName());
        if (stream != null) {
            feed.attach(stream);
        }
    }

    void removeFeed(Feed feed) {
        Set<Feed> others = SmallSets.without(feedsOf(feed.streamName()), feed);
        feeds.compute(feed.streamName(), (name, old) -> others.isEmpty() ? null : others);
    }

    AllStreams shared() {
        return all;
    }

    Meter hostMeter() {
        return hostMeter;
    }

    String hostName() {
        return hostName;
    }

    long hostId() {
        return hostId;
    }

    private void requireValid(String name, Map<String, String> settings) {
        if (optionsFor(settings).compacts() && !feedsOf(name).isEmpty()) {
            throw BAD_SETTING.because(
                    "stream '" + name + "' cannot be compacted while a queue or a subscribed consumer reads it");
        }
    }

    private void remember(Stream stream) {
        byName.put(stream.name(), stream);
        byId.put(stream.id(), stream);
        all.onNameChanged(stream);
    }
}
