package io.millrace.engine.command.transaction;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.stream.PartitionRef;
import java.util.List;

/** Begins a transaction if none is open, and adds these partitions to it, all or none. */
public record Enlist(String transaction, ProducerId producer, List<PartitionRef> partitions)
        implements Request<Enlist.Result> {
    /** The positions of the partitions that do not exist. */
    public record Result(List<Integer> unknown) implements Reply {
        @Override
        public long fingerprint() {
            return unknown.size();
        }
    }

    @Override
    public Kind kind() {
        return Kind.ENLIST;
    }

    @Override
    public void write(Encoder out) {
        producer.write(out.text(transaction));
        out.list(partitions, PartitionRef::write);
    }

    public static Enlist read(Decoder in) {
        return new Enlist(in.text(), ProducerId.read(in), in.list(PartitionRef::read));
    }
}
