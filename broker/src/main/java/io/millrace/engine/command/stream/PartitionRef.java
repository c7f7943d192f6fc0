package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

public record PartitionRef(StreamRef stream, int index) {
    public void write(Encoder out) {
        stream.write(out);
        out.signed(index);
    }

    public static PartitionRef read(Decoder in) {
        return new PartitionRef(StreamRef.read(in), (int) in.signed());
    }
}
