package io.millrace.admin;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.access.User;
import io.millrace.node.access.Rights;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A whole request, and who sent it. */
public record Request(HttpRequest head, byte[] body, Sender sender) {
    /** Anonymous on an open route. */
    public Principal user() {
        return sender.user();
    }

    public boolean has(Tag tag) {
        return rights(Connect.NO_HOST).has(tag);
    }

    /** Whether its user has permissions in this virtual host, or watches over them all. */
    public boolean maySee(String virtualHost) {
        User user = sender.authenticator().directory().user(user());
        return (user != null && user.permissions().containsKey(virtualHost)) || has(Tag.MONITORING);
    }

    /** For what does not pass through the engine. On an open route there are none. */
    public Rights rights(String virtualHost) {
        return sender.authenticator().rightsOf(requireUser(), virtualHost);
    }

    /** For a client of the engine that has its user's rights. */
    public Connect connect(String virtualHost) {
        return new Connect(virtualHost, requireUser(), sender.details());
    }

    Request by(Principal user) {
        return new Request(head, body, sender.as(user));
    }

    private Principal requireUser() {
        if (!user().isUser()) {
            throw HttpRefusal.notAuthorised("this needs a login");
        }
        return user();
    }
    /** One of the query's, or null. */
    public @Nullable String parameter(String name) {
        try {
            List<String> values =
                    new QueryStringDecoder(head.uri()).parameters().get(name);
            return values == null ? null : values.get(0);
        } catch (IllegalArgumentException e) {
            throw new HttpRefusal(HttpResponseStatus.BAD_REQUEST, "the query is not well-formed");
        }
    }

    public OptionalLong number(String name, long min, long max) {
        String text = parameter(name);
        if (text == null) {
            return OptionalLong.empty();
        }
        if (!text.matches("\\d{1,18}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
            throw new HttpRefusal(
                    HttpResponseStatus.BAD_REQUEST, name + " must be a whole number from " + min + " to " + max);
        }
        return OptionalLong.of(Long.parseLong(text));
    }
}
