package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Stands in for a request that the door has refused, so that the refusal arrives in order with earlier answers. */
public record Refuse(Refusal refusal) implements ClusterRequest<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.REFUSE;
    }

    @Override
    public void write(Encoder out) {
        refusal.write(out);
    }

    static Refuse read(Decoder in) {
        return new Refuse(Refusal.read(in));
    }
}
