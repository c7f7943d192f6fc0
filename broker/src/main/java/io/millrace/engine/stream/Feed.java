package io.millrace.engine.stream;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.message.Placed;
import io.millrace.message.Value;
import io.millrace.message.kafka.Unpacker;
import io.millrace.store.Entry;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.activity.Spot;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue's cursors in the partitions of a stream. It gives the committed records one at a time, as they are asked for, and
 * passes over whatever retention has taken. It follows its stream's name, so it starts afresh on a new stream of that name.
 */
public final class Feed extends Persistent {
    private static final String PARTITION_NOTE = "x-stream-partition";

    /** Reading and inflating a batch counts as a unit of work for each of these bytes. */
    private static final int BYTES_PER_WORK = 1 << 10;

    /** The queue that it feeds. */
    public interface Reader {
        long id();

        void onMore();
    }

    private final Context context;
    private final Streams streams;
    private final Reader reader;
    private final String streamName;

    /** The partitions that have more, and perhaps others. Which others never changes a result, so it is not saved. */
    private final BitSet candidates = new BitSet();

    private @Nullable Stream stream;

    /** A partition beyond these is read from its start. */
    private long[] cursors = {};

    private int current;
    private long notBeforeMillis;

    /** The caller has checked it with {@link Streams#requireReadable}. */
    public Feed(Context context, Streams streams, Reader reader, String streamName, Position position) {
        super(context.store());
        this.context = context;
        this.streams = streams;
        this.reader = reader;
        this.streamName = streamName;
        streams.addFeed(this);
        moveTo(position);
    }

    public Feed(Context context, Saved saved, Streams streams, Reader reader) {
        super(context.store(), saved);
        Decoder in = saved.state();
        this.context = context;
        this.streams = streams;
        this.reader = reader;
        this.streamName = in.text();
        this.cursors =
                in.list(Decoder::number).stream().mapToLong(Long::longValue).toArray();
        this.current = in.count();
        this.notBeforeMillis = in.number();
        streams.addFeed(this);
    }

    public void moveTo(Position position) {
        touch();
        cursors = partitions().stream().mapToLong(position::offsetIn).toArray();
        notBeforeMillis = position.kind() == Position.Kind.TIME ? position.value() : 0;
        candidates.set(0, cursors.length);
        unpackers().forget(id());
    }

    /** The offsets that it has yet to pass, markers and aborted records included. */
    public long backlog() {
        return partitions().stream()
                .mapToLong(partition -> Math.max(0, partition.stableEnd() - cursor(partition)))
                .sum();
    }

    public boolean hasMore() {
        return nextPartition() != null;
    }

    /** A record, and where it lies in its stream. */
    public record Item(Entry entry, Spot source) {}

    /** Takes one step, which may only pass over something. Call it while it {@link #hasMore}. */
    public @Nullable Item next() {
        Partition partition = requireNonNull(nextPartition());
        long offset = cursor(partition);
        if (partition.index() != current) {
            unpackers().forget(id());
        }
        Unpacker unpacker = unpackers().find(id(), offset);
        Placed placed = unpacker != null ? unpacker.batch() : partition.find(offset);
        Message message = placed.message();
        context.spendWork(1 + (offset == placed.offset() ? message.body().size() / BYTES_PER_WORK : 0));
        Format format = message.envelope().format();
        if (format == Format.KAFKA_BATCH) {
            if (unpacker == null) {
                unpacker = unpackers().open(id(), partition, placed);
                if (partition.isAborted(unpacker.transactionalProducer(), offset)) {
                    advance(partition, placed.end(), placed);
                    return null;
                }
            }
            message = unpacker.messageAt(offset, new Address("", streamName));
            context.spendWork(message.weight() / BYTES_PER_WORK);
        }
        advance(partition, offset + 1, placed);
        if (format == Format.MARKER || isTooEarly(message, format, placed)) {
            return null;
        }
        Envelope envelope = message.envelope()
                .withNote(Position.ARGUMENT, Value.of(offset))
                .withNote(PARTITION_NOTE, Value.of(partition.index()));
        return new Item(new Entry(placed.timeMillis(), new Message(envelope, message.body())), partition.spot(offset));
    }

    public void delete() {
        markDeleted();
        streams.removeFeed(this);
        unpackers().forget(id());
    }

    Reader reader() {
        return reader;
    }

    String streamName() {
        return streamName;
    }

    void attach(Stream source) {
        stream = source;
        candidates.set(0, source.partitions().size());
    }

    void onStreamDeleted() {
        stream = null;
        candidates.clear();
        moveTo(new Position(Position.Kind.OFFSET, 0));
        reader.onMore();
    }

    /** Whether it has a stream now. */
    public boolean isAttached() {
        return stream != null;
    }

    void onAppend(int partition) {
        candidates.set(partition);
        reader.onMore();
    }

    @Override
    protected int kind() {
        return Stored.FEED;
    }

    @Override
    protected void write(Encoder out) {
        out.number(reader.id()).text(streamName).number(cursors.length);
        Arrays.stream(cursors).forEach(out::number);
        out.number(current).number(notBeforeMillis);
    }

    private boolean isTooEarly(Message message, Format format, Placed placed) {
        return notBeforeMillis > 0
                && (format == Format.KAFKA_BATCH ? message.envelope().sent().timestampMillis() : placed.timeMillis())
                        < notBeforeMillis;
    }

    /** Partitions take turns, a batch each. */
    private void advance(Partition partition, long offset, Placed within) {
        touch();
        if (partition.index() >= cursors.length) {
            cursors = Arrays.copyOf(cursors, partitions().size());
        }
        cursors[partition.index()] = offset;
        current = partition.index();
        if (offset == within.end()) {
            current++;
            unpackers().forget(id());
        }
    }

    private @Nullable Partition nextPartition() {
        while (!candidates.isEmpty()) {
            int index = candidates.nextSetBit(current);
            Partition partition = partitions().get(index >= 0 ? index : candidates.nextSetBit(0));
            if (cursor(partition) < partition.stableEnd()) {
                return partition;
            }
            candidates.clear(partition.index());
        }
        return null;
    }

    private long cursor(Partition partition) {
        return Math.max(partition.start(), partition.index() < cursors.length ? cursors[partition.index()] : 0);
    }

    private List<Partition> partitions() {
        return stream == null ? List.of() : stream.partitions();
    }

    private Unpackers unpackers() {
        return streams.shared().unpackers();
    }
}
