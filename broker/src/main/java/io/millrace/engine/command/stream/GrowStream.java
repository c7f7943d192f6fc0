package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

/** Adds partitions until there are this many. */
public record GrowStream(StreamRef stream, int partitions, boolean dryRun) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.GROW_STREAM;
    }

    @Override
    public void write(Encoder out) {
        stream.write(out);
        out.signed(partitions).flag(dryRun);
    }

    public static GrowStream read(Decoder in) {
        return new GrowStream(StreamRef.read(in), (int) in.signed(), in.flag());
    }
}
