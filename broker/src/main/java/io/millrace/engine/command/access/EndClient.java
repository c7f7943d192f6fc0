package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.ClusterRequest;
import io.millrace.engine.command.Reply;

/**
 * Ends a client of any node. Its front end closes the connection, with this reason.
 *
 * @param user the name under which it logged in; if that is not so, it is not found
 */
public record EndClient(long client, String user, String reason) implements ClusterRequest<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.END_CLIENT;
    }

    @Override
    public void write(Encoder out) {
        out.number(client).text(user).text(reason);
    }

    public static EndClient read(Decoder in) {
        return new EndClient(in.number(), in.text(), in.text());
    }
}
