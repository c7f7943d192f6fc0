package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;

/**
 * A {@link Commit} that also ends leases of any of the client's sessions, all or none. It is refused if one of them has
 * ended already, or if no queue takes a message that would then be returned. Answered by {@code Done}.
 */
public record CommitAcross(Commit commit, List<Part> settlements) implements Command {
    public record Part(int session, SettleRun run) {}

    @Override
    public Kind kind() {
        return Kind.COMMIT_ACROSS;
    }

    @Override
    public void write(Encoder out) {
        commit.write(out);
        out.list(settlements, (part, to) -> part.run().write(to.number(part.session())));
    }

    static CommitAcross read(Decoder in) {
        return new CommitAcross(Commit.read(in), in.list(next -> new Part(next.count(), SettleRun.read(next))));
    }
}
