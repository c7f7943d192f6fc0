package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.store.table.Keys;
import io.millrace.store.table.TableFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What the table says of a segment. One that was written for another table may overlap its neighbours, or reach past
 * the end of a log. Naming the stretches that count spares rewriting it, and merges free the rest in time.
 *
 * @param seal tells the file from any other that might come to have its name
 * @param stretches the parts of its runs that count, or none if all do
 */
record SegmentRow(int seal, List<Stretch> stretches) {
    static byte[] key(long segmentId) {
        return Keys.of(Store.SEGMENT_TAG, segmentId);
    }

    static SegmentRow whole(Segment segment) {
        return new SegmentRow(segment.seal(), List.of());
    }

    static SegmentRow of(Segment segment, List<Run> runs) {
        return new SegmentRow(segment.seal(), runs.stream().map(Run::stretch).toList());
    }

    static SegmentRow read(Decoder in) {
        return new SegmentRow((int) in.signed(), in.list(Stretch::read));
    }

    Encoder write(Encoder out) {
        return out.signed(seal).list(stretches, Stretch::write);
    }

    TableFile.Change toChange(Segment segment) {
        return new TableFile.Change(key(segment.id()), write(new Encoder()).toArray());
    }

    /** Reads the segment's directory, and returns its runs as far as they count. */
    List<Run> runs(Segment segment, SegmentReader reader) {
        List<Run> runs = reader.runs(segment);
        if (segment.seal() != seal) {
            throw segment.damage(0, "it is another segment than its name says");
        }
        if (stretches.isEmpty()) {
            return runs;
        }
        Map<Long, List<Run>> byLog = runs.stream().collect(Collectors.groupingBy(Run::logId));
        return stretches.stream()
                .map(stretch -> byLog.getOrDefault(stretch.logId(), List.of()).stream()
                        .filter(run -> run.stretch().contains(stretch))
                        .findFirst()
                        .orElseThrow(() -> segment.damage(0, "it lacks a run that the table names"))
                        .narrowedTo(stretch))
                .toList();
    }
}
