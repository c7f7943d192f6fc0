package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

/** Adds partitions until there are this many. The placement is that of the new ones. */
public record GrowStream(StreamRef stream, int partitions, boolean dryRun, Placement placement)
        implements Request<Reply.Done> {
    public GrowStream(StreamRef stream, int partitions, boolean dryRun) {
        this(stream, partitions, dryRun, Placement.NONE);
    }

    @Override
    public Kind kind() {
        return Kind.GROW_STREAM;
    }

    @Override
    public void write(Encoder out) {
        stream.write(out);
        out.signed(partitions).flag(dryRun);
        placement.write(out);
    }

    public static GrowStream read(Decoder in) {
        return new GrowStream(StreamRef.read(in), (int) in.signed(), in.flag(), Placement.read(in));
    }
}
