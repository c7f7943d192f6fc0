package io.millrace.sim;

import static io.millrace.sim.Promise.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Fields;
import io.millrace.message.Neutral;
import io.millrace.message.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One queue on a stream. It gives each committed record once and in order, and again only if it was returned. */
final class ModelFeed {
    private final StreamModel streams;
    private final Sightings sightings;
    private final String stream;
    private final boolean ordered;
    private final boolean redelivers;

    /** A partition that is not here is read from its start. */
    private final Map<ModelPartition, Long> starts = new HashMap<>();

    private final Map<ModelPartition, BitSet> given = new HashMap<>();
    private final List<Seen> leased = new ArrayList<>();
    private final List<Seen> returned = new ArrayList<>();

    /** @param redelivers false for a consumer of the stream itself */
    ModelFeed(StreamModel streams, Sightings sightings, String stream, Fields arguments, boolean redelivers) {
        this.streams = streams;
        this.sightings = sightings;
        this.stream = stream;
        this.ordered = Value.of(true).equals(arguments.get("x-ordered-groups"));
        this.redelivers = redelivers;
        moveTo(arguments.get("x-stream-offset"));
    }

    void moveTo(Value position) {
        long offset = position instanceof Value.Scalar number
                ? number.bits()
                : position.toString().equals("first") ? 0 : Long.MAX_VALUE;
        streams.partitions(stream).forEach(partition -> starts.put(partition, Math.min(offset, partition.stableEnd())));
        given.clear();
        returned.clear();
    }

    /** Returns the record, which is leased from now on. */
    Seen take(Effect.Delivery delivery, byte[] body) {
        Neutral properties = delivery.message().envelope().neutral();
        Fields headers = properties.headers();
        Seen record = new Seen(
                ((Value.Scalar) headers.get("x-stream-offset")).bits(),
                properties.timestampMillis(),
                headers.get(Neutral.KEY).toString(),
                headers.get(Neutral.NULL_BODY) == null ? new String(body, UTF_8).strip() : null);
        check(!isHeldUp(record), "two records of one key are out at once", record);
        if (delivery.redelivered()) {
            check(returned.remove(record), "a record came again that was not returned", record);
        } else {
            check(
                    returned.stream().noneMatch(other -> keepOrder(other, record)),
                    "a record overtook one that was returned",
                    record);
            takeFresh(record, (int) ((Value.Scalar) headers.get("x-stream-partition")).bits());
        }
        leased.add(record);
        return record;
    }

    void settle(Seen record, Outcome outcome) {
        leased.remove(record);
        if (outcome == Outcome.RETURN && redelivers) {
            returned.add(record);
        }
    }

    void requireNothingToDeliver() {
        Stream<Seen> fresh =
                streams.partitions(stream).stream().flatMap(partition -> owed(partition, partition.stableEnd()));
        Optional<Seen> due = Stream.concat(returned.stream(), fresh)
                .filter(record -> !isHeldUp(record))
                .findFirst();
        check(due.isEmpty(), "a worker was left waiting for a record", stream, due);
    }

    /** It may be from a stream that has since been deleted, and a producer's retry may have put it into the successor too. */
    private void takeFresh(Seen record, int index) {
        ModelPartition partition = streams.partitionsNumbered(index).stream()
                .filter(each -> record.equals(each.visibleAt(record.offset())))
                .min(Comparator.comparing(each -> givenOf(each).get((int) record.offset())))
                .orElse(null);
        check(partition != null, "a worker got a record that is not committed", record);
        check(
                record.offset() >= starts.getOrDefault(partition, 0L),
                "a worker got a record from before its start",
                record);
        check(!givenOf(partition).get((int) record.offset()), "a record was doubled", record);
        check(
                owed(partition, record.offset()).noneMatch(earlier -> keepOrder(earlier, record)),
                "a record was skipped or overtaken",
                record);
        givenOf(partition).set((int) record.offset());
        sightings.note(Sightings.Event.FED_RECORD);
        sightings.noteIf(partition.isAborted(record.offset() - 1), Sightings.Event.FEED_PASSED_ABORTED);
    }

    /** Without those that retention may have taken. */
    private Stream<Seen> owed(ModelPartition partition, long end) {
        BitSet done = givenOf(partition);
        return IntStream.range((int) Math.max(partition.safeStart(), starts.getOrDefault(partition, 0L)), (int) end)
                .filter(offset -> !done.get(offset))
                .mapToObj(partition::visibleAt)
                .filter(Objects::nonNull);
    }

    private BitSet givenOf(ModelPartition partition) {
        return given.computeIfAbsent(partition, absent -> new BitSet());
    }

    private boolean isHeldUp(Seen record) {
        return ordered && leased.stream().anyMatch(other -> keepOrder(other, record));
    }

    private boolean keepOrder(Seen one, Seen other) {
        return !ordered || one.key().equals(other.key());
    }
}
