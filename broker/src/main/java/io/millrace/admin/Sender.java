package io.millrace.admin;

import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Principal;
import io.millrace.node.Authenticator;
import io.millrace.node.Peers;
import io.millrace.tls.Secured;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;

/**
 * The other end of an HTTP connection.
 *
 * @param certificateName the name that its certificate has proved
 */
public record Sender(
        Authenticator authenticator,
        ClientDetails details,
        boolean isSecure,
        @Nullable String certificateName,
        Principal user,
        AnswerRoom room) {
    static Sender at(Channel socket, Authenticator authenticator, AnswerRoom room) {
        return new Sender(
                authenticator,
                Peers.details(ClientDetails.HTTP, socket.remoteAddress(), socket.localAddress()),
                Secured.isOn(socket),
                Secured.clientName(socket),
                Principal.ANONYMOUS,
                room);
    }

    Sender as(Principal loggedIn) {
        return new Sender(authenticator, details, isSecure, certificateName, loggedIn, room);
    }
}
