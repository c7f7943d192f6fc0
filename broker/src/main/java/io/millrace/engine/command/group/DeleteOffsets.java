package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.stream.PartitionRef;
import java.util.List;

/** Forgets how far a group has read these partitions, but for those of streams that a member reads. */
public record DeleteOffsets(String group, List<PartitionRef> partitions) implements GroupRequest<Outcomes> {
    @Override
    public Kind kind() {
        return Kind.DELETE_OFFSETS;
    }

    @Override
    public void write(Encoder out) {
        out.text(group).list(partitions, PartitionRef::write);
    }

    public static DeleteOffsets read(Decoder in) {
        return new DeleteOffsets(in.text(), in.list(PartitionRef::read));
    }
}
