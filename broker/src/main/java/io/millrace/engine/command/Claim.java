package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** About a duty: work that one client of the broker's own does for the whole cluster, until that client ends. */
public record Claim(Action action, String duty, String report) implements ClusterRequest<Reply.Done> {
    /** Stored by position. None is refused; the claimant looks at the outcome. */
    public enum Action {
        /** If nobody has it. */
        TAKE,
        /** If the sender has it. */
        REPORT,
        /** Whoever has it. */
        RELEASE
    }

    @Override
    public Kind kind() {
        return Kind.CLAIM;
    }

    @Override
    public void write(Encoder out) {
        out.choice(action).text(duty).text(report);
    }

    static Claim read(Decoder in) {
        return new Claim(in.choice(Action.values()), in.text(), in.text());
    }
}
