package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;

/**
 * Joins a group whose partitions the broker divides, or changes what a member wants of it.
 *
 * @param claim says who asks; it is checked, and not carried out
 */
public record Subscribe(Reconcile claim, ClientInfo client, Subscription.Change change)
        implements GroupRequest<Reply.Done> {
    @Override
    public String group() {
        return claim.group();
    }

    @Override
    public Kind kind() {
        return Kind.SUBSCRIBE;
    }

    @Override
    public void write(Encoder out) {
        claim.write(out);
        client.write(out);
        change.write(out);
    }

    public static Subscribe read(Decoder in) {
        return new Subscribe(Reconcile.read(in), ClientInfo.read(in), Subscription.Change.read(in));
    }
}
