package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;

/** Deletes a group that has no members, with its offsets. Its settings stay. */
public record DeleteGroup(String group) implements GroupRequest<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.DELETE_GROUP;
    }

    @Override
    public void write(Encoder out) {
        out.text(group);
    }

    public static DeleteGroup read(Decoder in) {
        return new DeleteGroup(in.text());
    }
}
