package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;

/** Makes these publishes and the staged settlements happen, all or none. Answered by {@code Done}. */
public record Commit(List<Publish> publishes) implements Command {
    @Override
    public Kind kind() {
        return Kind.COMMIT;
    }

    @Override
    public void write(Encoder out) {
        out.list(publishes, Publish::write);
    }

    static Commit read(Decoder in) {
        return new Commit(in.list(Publish::read));
    }
}
