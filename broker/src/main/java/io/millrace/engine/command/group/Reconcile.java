package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a member one step toward its target. It must hear of each step, so there is at most one for each heartbeat.
 *
 * @param epoch the last that it has heard of; 0 while it joins
 * @param owned what it says that it reads, or null if that is as before
 * @param wantsAssignment even if that has not changed
 */
public record Reconcile(
        String group,
        GroupType type,
        MemberRef member,
        int epoch,
        @Nullable List<PartitionId> owned,
        boolean wantsAssignment)
        implements GroupRequest<Reconcile.Result> {
    /** Where the member stands now. The assignment is sorted, or null if the member knows it. */
    public record Result(int epoch, @Nullable List<PartitionId> assignment, int heartbeatMillis) implements Reply {
        @Override
        public long fingerprint() {
            return epoch + 31L * (assignment == null ? -1 : assignment.size());
        }
    }

    public boolean isJoining() {
        return epoch == 0;
    }

    @Override
    public Kind kind() {
        return Kind.RECONCILE;
    }

    @Override
    public void write(Encoder out) {
        member.write(out.text(group).choice(type));
        out.signed(epoch).flag(owned != null);
        if (owned != null) {
            out.list(owned, PartitionId::write);
        }
        out.flag(wantsAssignment);
    }

    public static Reconcile read(Decoder in) {
        return new Reconcile(
                in.text(),
                in.choice(GroupType.values()),
                MemberRef.read(in),
                (int) in.signed(),
                in.flag() ? in.list(PartitionId::read) : null,
                in.flag());
    }
}
