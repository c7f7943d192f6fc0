package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Principal;

/**
 * Admits a client that has logged in, with a window of nothing. Answered by {@code Done}.
 *
 * @param virtualHost or {@link #NO_HOST}
 */
public record Connect(String virtualHost, Principal user, ClientDetails details) implements Command {
    /** For a client that makes only {@link ClusterRequest}s. */
    public static final String NO_HOST = "";

    /** For a front end that needs a link before it knows who its client is. It is in no virtual host, and is not listed. */
    public static final Connect NOBODY = new Connect(NO_HOST, Principal.ANONYMOUS, ClientDetails.NONE);

    /** For a client within the broker, which is trusted with everything. */
    public Connect(String virtualHost, String name) {
        this(virtualHost, new Principal(Principal.Kind.BROKER, name, Principal.NO_ID), ClientDetails.NONE);
    }

    /** Whether it lasts for one request. It is then not listed, and counts toward no limit. */
    public boolean isVisit() {
        return details.protocol().equals(ClientDetails.HTTP);
    }

    @Override
    public Kind kind() {
        return Kind.CONNECT;
    }

    @Override
    public void write(Encoder out) {
        user.write(out.text(virtualHost));
        details.write(out);
    }

    public static Connect read(Decoder in) {
        return new Connect(in.text(), Principal.read(in), ClientDetails.read(in));
    }
}
