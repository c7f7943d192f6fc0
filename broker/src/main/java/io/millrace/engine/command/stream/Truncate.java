package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

/** Deletes a partition's records before an offset, or all with {@link #END}. */
public record Truncate(PartitionRef partition, long offset) implements Request<Truncate.Result> {
    public static final long END = -1;

    /** The partition's first offset now. */
    public record Result(long start) implements Reply {
        @Override
        public long fingerprint() {
            return start;
        }
    }

    @Override
    public Kind kind() {
        return Kind.TRUNCATE;
    }

    @Override
    public void write(Encoder out) {
        partition.write(out);
        out.signed(offset);
    }

    public static Truncate read(Decoder in) {
        return new Truncate(PartitionRef.read(in), in.signed());
    }
}
