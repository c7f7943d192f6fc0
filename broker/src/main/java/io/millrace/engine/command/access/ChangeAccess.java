package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.ClusterRequest;
import io.millrace.engine.command.Reply;
import java.util.List;

/** Makes these changes in their order, all or none. */
public record ChangeAccess(List<AccessChange> changes) implements ClusterRequest<ChangeAccess.Result> {
    /** Counts the changes that made something that was not there. */
    public record Result(int created) implements Reply {
        @Override
        public long fingerprint() {
            return created;
        }
    }

    public ChangeAccess(AccessChange change) {
        this(List.of(change));
    }

    @Override
    public Kind kind() {
        return Kind.CHANGE_ACCESS;
    }

    @Override
    public void write(Encoder out) {
        out.list(changes, (change, to) -> change.write(to.choice(change.kind())));
    }

    public static ChangeAccess read(Decoder in) {
        return new ChangeAccess(in.list(AccessChange::read));
    }
}
