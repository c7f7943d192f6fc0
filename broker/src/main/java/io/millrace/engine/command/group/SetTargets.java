package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import java.util.List;

/**
 * Brings a division of the partitions, made outside the engine. One that a later division has overtaken is ignored.
 *
 * @param groupId the id of the membership that was looked at
 * @param epoch the group's at that moment
 * @param streamsHash sums up the streams that were divided, and their sizes
 */
public record SetTargets(String group, long groupId, int epoch, long streamsHash, String assignor, List<Target> targets)
        implements GroupRequest<Reply.Done> {
    /** The member is named by its object's id, which a static one keeps across its restarts. */
    public record Target(long member, List<PartitionId> partitions) {}

    @Override
    public Kind kind() {
        return Kind.SET_TARGETS;
    }

    @Override
    public void write(Encoder out) {
        out.text(group).number(groupId).signed(epoch).number(streamsHash).text(assignor);
        out.list(targets, (target, to) -> to.number(target.member()).list(target.partitions(), PartitionId::write));
    }

    public static SetTargets read(Decoder in) {
        return new SetTargets(
                in.text(),
                in.number(),
                (int) in.signed(),
                in.number(),
                in.text(),
                in.list(each -> new Target(each.number(), each.list(PartitionId::read))));
    }
}
