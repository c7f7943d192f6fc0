package io.millrace.admin.figures;

import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.StreamView;
import io.millrace.engine.view.Traffic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stream. Its messages are the offsets that it keeps, some of which compaction or a transaction's marker may have left empty */
public record StreamReport(
        String vhost,
        String name,
        int partitionCount,
        long messages,
        long bytes,
        long appended,
        double appendRate,
        double appendBytesRate,
        List<Partition> partitions) {

    public record Partition(int index, long start, long end, long bytes) {}

    public record Page(List<StreamReport> items) {}

    static List<String> names(HostView host) {
        return host.streams().stream().map(StreamView::name).toList();
    }

    static @Nullable StreamReport read(String vhost, HostView host, String name) {
        StreamView stream = host.stream(StreamRef.named(name));
        if (stream == null) {
            return null;
        }
        List<Partition> partitions = stream.partitions().stream()
                .map(each -> new Partition(each.index(), each.start(), each.end(), each.storedBytes()))
                .toList();
        Traffic traffic = host.figures().queueTraffic(name);
        return new StreamReport(
                vhost,
                name,
                partitions.size(),
                partitions.stream().mapToLong(each -> each.end() - each.start()).sum(),
                partitions.stream().mapToLong(Partition::bytes).sum(),
                traffic.total(Count.APPENDED),
                traffic.rate(Count.APPENDED),
                traffic.rate(Count.APPENDED_BYTES),
                partitions);
    }

    /** For a list, in which its partitions are left empty. */
    StreamReport brief() {
        return new StreamReport(
                vhost, name, partitionCount, messages, bytes, appended, appendRate, appendBytesRate, List.of());
    }
}
