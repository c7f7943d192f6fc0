package io.millrace.engine.command.transaction;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;

/**
 * Gives a producer its identity. Under a transactional id, that aborts the last holder's transaction and fences it off.
 *
 * @param transaction the transactional id, or empty for a producer that only numbers its records
 * @param current what the producer has had so far, or {@link ProducerId#NONE}
 */
public record InitProducer(String transaction, int timeoutMillis, ProducerId current) implements Request<ProducerId> {
    @Override
    public Kind kind() {
        return Kind.INIT_PRODUCER;
    }

    @Override
    public void write(Encoder out) {
        current.write(out.text(transaction).signed(timeoutMillis));
    }

    public static InitProducer read(Decoder in) {
        return new InitProducer(in.text(), (int) in.signed(), ProducerId.read(in));
    }
}
