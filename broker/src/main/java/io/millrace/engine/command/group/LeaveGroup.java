package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;

/**
 * Removes members from a group of any type. A static one may be named by its instance alone.
 *
 * @param returning a static member's partitions wait for it until its session ends
 */
public record LeaveGroup(String group, List<MemberRef> members, boolean returning) implements GroupRequest<Outcomes> {
    @Override
    public Kind kind() {
        return Kind.LEAVE_GROUP;
    }

    @Override
    public void write(Encoder out) {
        out.text(group).list(members, MemberRef::write).flag(returning);
    }

    public static LeaveGroup read(Decoder in) {
        return new LeaveGroup(in.text(), in.list(MemberRef::read), in.flag());
    }
}
