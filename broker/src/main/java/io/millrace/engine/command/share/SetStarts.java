package io.millrace.engine.command.share;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.Outcomes;
import io.millrace.engine.command.stream.PartitionRef;
import java.util.List;

/**
 * Says where a share group starts in some partitions.
 *
 * @param replaces forgets what was delivered there, which only a group without members may do; it creates a missing group.
 *     Otherwise a partition that has a start stays as it is
 */
public record SetStarts(String group, boolean replaces, List<Start> starts) implements Request<Outcomes> {
    /** A negative offset is none, as if the group had never read the partition. */
    public record Start(PartitionRef partition, long offset) {}

    @Override
    public Kind kind() {
        return Kind.SET_STARTS;
    }

    @Override
    public void write(Encoder out) {
        out.text(group).flag(replaces).list(starts, (start, to) -> {
            start.partition().write(to);
            to.signed(start.offset());
        });
    }

    public static SetStarts read(Decoder in) {
        return new SetStarts(in.text(), in.flag(), in.list(each -> new Start(PartitionRef.read(each), each.signed())));
    }
}
