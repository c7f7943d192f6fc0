package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import java.util.List;

/** Removes the members from which the coordinator has not heard for a whole session. */
public record ExpireMembers(String group, List<Silent> members) implements GroupRequest<Reply.Done> {
    /** A member, with its turn when it was found silent. If that has moved on since, it stays. */
    public record Silent(String memberId, long turn) {}

    @Override
    public Kind kind() {
        return Kind.EXPIRE_MEMBERS;
    }

    @Override
    public void write(Encoder out) {
        out.text(group).list(members, (member, to) -> to.text(member.memberId()).number(member.turn()));
    }

    public static ExpireMembers read(Decoder in) {
        return new ExpireMembers(in.text(), in.list(each -> new Silent(each.text(), each.number())));
    }
}
