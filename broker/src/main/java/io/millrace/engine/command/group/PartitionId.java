package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** A partition by its stream's id, so it never stands for one of a later stream with the same name. */
public record PartitionId(long stream, int index) implements Comparable<PartitionId> {
    @Override
    public int compareTo(PartitionId other) {
        return stream != other.stream ? Long.compare(stream, other.stream) : Integer.compare(index, other.index);
    }

    public void write(Encoder out) {
        out.signed(stream).signed(index);
    }

    public static PartitionId read(Decoder in) {
        return new PartitionId(in.signed(), (int) in.signed());
    }
}
