package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import java.util.List;

/**
 * Lets the broker divide the partitions of a stable classic group from now on. Its members stay, with what they read.
 *
 * @param generation the one whose assignments the coordinator has read; it is refused in any other
 */
public record UpgradeGroup(String group, int generation, List<Holding> holdings) implements GroupRequest<Reply.Done> {
    public record Holding(String memberId, List<PartitionId> partitions) {}

    @Override
    public Kind kind() {
        return Kind.UPGRADE_GROUP;
    }

    @Override
    public void write(Encoder out) {
        out.text(group).signed(generation);
        out.list(holdings, (holding, to) -> to.text(holding.memberId()).list(holding.partitions(), PartitionId::write));
    }

    public static UpgradeGroup read(Decoder in) {
        return new UpgradeGroup(
                in.text(), (int) in.signed(), in.list(each -> new Holding(each.text(), each.list(PartitionId::read))));
    }
}
