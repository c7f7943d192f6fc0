package io.millrace.protocol.kafka.share;

import io.millrace.engine.command.share.SetStarts;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.node.Caller;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.records.TimeSearch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.coordinator.group.GroupConfig;

/** Gives a group its start in the partitions that it reads for the first time, as {@code share.auto.offset.reset} says. */
final class FirstOffsets {
    private static final String BY_DURATION = "by_duration:";

    private final Caller caller;
    private final String group;
    private final List<Supplier<CompletableFuture<SetStarts.Start>>> searches = new ArrayList<>();

    /** Only within a query. */
    FirstOffsets(Caller caller, HostView host, String group, List<PartitionView> partitions) {
        this.caller = caller;
        this.group = group;
        String reset = host.groups()
                .settings(group)
                .getOrDefault(GroupConfig.SHARE_AUTO_OFFSET_RESET_CONFIG, "latest")
                .strip();
        for (PartitionView partition : partitions) {
            PartitionRef ref =
                    new PartitionRef(StreamRef.withId(partition.stream().id()), partition.index());

            SetStarts.Start usual =
                    new SetStarts.Start(ref, reset.equals("earliest") ? partition.start() : partition.end());
            if (!reset.startsWith(BY_DURATION)) {
                searches.add(() -> CompletableFuture.completedFuture(usual));
            } else {
                long ageMillis = TimeUnit.MILLISECONDS.convert(Duration.parse(reset.substring(BY_DURATION.length())));
                long sinceMillis = Math.max(0, caller.link().wallMillis() - ageMillis);
                TimeSearch search = new TimeSearch(caller, partition, sinceMillis, partition.end());
                searches.add(() -> search.run()
                        .thenApply(hit -> hit.map(found -> new SetStarts.Start(ref, found.offset()))
                                .orElse(usual)));
            }
        }
    }

    CompletableFuture<?> set() {
        return ApiCall.all(searches.stream().map(Supplier::get).toList())
                .thenCompose(starts -> caller.call(new SetStarts(group, false, starts)));
    }
}
