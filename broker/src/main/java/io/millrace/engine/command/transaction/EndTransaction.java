package io.millrace.engine.command.transaction;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;

/**
 * Commits or aborts, everywhere at once. The reply is the identity for the next transaction.
 *
 * @param newEpoch the next has an epoch of its own, so that nothing late from this one can slip into it
 */
public record EndTransaction(String transaction, ProducerId producer, boolean commit, boolean newEpoch)
        implements Request<ProducerId> {
    @Override
    public Kind kind() {
        return Kind.END_TRANSACTION;
    }

    @Override
    public void write(Encoder out) {
        producer.write(out.text(transaction));
        out.flag(commit).flag(newEpoch);
    }

    public static EndTransaction read(Decoder in) {
        return new EndTransaction(in.text(), ProducerId.read(in), in.flag(), in.flag());
    }
}
