package io.millrace.admin.figures;

import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.MembershipView;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.SharesView;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A consumer group or a share group, and how far behind it is where it has committed an offset. */
public record GroupReport(
        String vhost,
        String name,
        String type,
        String state,
        int memberCount,
        long lag,
        List<Member> members,
        List<Progress> partitions) {

    public record Member(String id, String clientId, String host) {}

    /** The lag leaves out what retention has taken. */
    public record Progress(String stream, int partition, long offset, long end, long lag) {
        static Progress of(PartitionView partition, long offset, long lag) {
            return new Progress(partition.stream().name(), partition.index(), offset, partition.end(), lag);
        }
    }

    public record Page(List<GroupReport> items) {}

    static List<String> names(HostView host) {
        return host.groups().all().stream().map(GroupView::name).toList();
    }

    static @Nullable GroupReport read(String vhost, HostView host, String name) {
        GroupView group = host.groups().find(name);
        if (group == null) {
            return null;
        }
        MembershipView membership = group.membership();
        List<Member> members = membership.sessions().stream()
                .map(each -> new Member(
                        each.ref().id(), each.client().name(), each.client().host()))
                .toList();
        List<Progress> progress = membership.type() == GroupType.SHARE ? shares(host, name) : offsets(host, group);
        return new GroupReport(
                vhost,
                name,
                membership.type().label(),
                membership.state().name().toLowerCase(Locale.ROOT),
                members.size(),
                progress.stream().mapToLong(Progress::lag).sum(),
                members,
                progress);
    }

    /** For a list, in which its members and partitions are left empty. */
    GroupReport brief() {
        return new GroupReport(vhost, name, type, state, memberCount, lag, List.of(), List.of());
    }

    private static List<Progress> shares(HostView host, String group) {
        List<Progress> progress = new ArrayList<>();
        for (SharesView.Share share : host.shares().all(group)) {
            progress.add(Progress.of(share.partition(), share.start(), share.lag()));
        }
        return progress;
    }

    private static List<Progress> offsets(HostView host, GroupView group) {
        List<Progress> progress = new ArrayList<>();
        group.forEachOffset((id, offset) -> {
            PartitionView partition = host.partition(new PartitionRef(StreamRef.withId(id.stream()), id.index()));
            if (partition != null) {
                long lag = partition.end() - Math.max(offset.position(), partition.start());
                progress.add(Progress.of(partition, offset.position(), Math.max(0, lag)));
            }
        });
        return progress;
    }
}
