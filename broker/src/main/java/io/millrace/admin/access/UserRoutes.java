package io.millrace.admin.access;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.POST;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import io.millrace.admin.Response;
import io.millrace.admin.Sender;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.node.access.Passwords;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Users and their access keys. */
final class UserRoutes {
    private static final String USER = "users/{user}";
    private static final String KEYS = USER + "/access-keys";

    private UserRoutes() {}

    static void addTo(AccessApi api) {
        api.show("users", inquiry -> Shapes.array(inquiry.users().map(Shapes::user)));
        api.show(
                "users/without-permissions",
                inquiry -> Shapes.array(inquiry.users()
                        .filter(user -> user.permissions().isEmpty())
                        .map(Shapes::user)));
        api.change(POST, "users/bulk-delete", UserRoutes::deleteMany);
        api.show(USER, inquiry -> Shapes.user(inquiry.user()));
        api.change(PUT, USER, UserRoutes::put);
        api.change(DELETE, USER, inquiry -> inquiry.apply(new AccessChange.DeleteUser(inquiry.parameter("user"))));
        api.show(
                KEYS,
                inquiry -> Shapes.array(inquiry.user().keys().stream()
                        .map(key -> Shapes.object().put("id", key.id()))));
        api.change(POST, KEYS, UserRoutes::addKey);
        api.change(DELETE, KEYS + "/{id}", UserRoutes::deleteKey);
    }

    /** What the body leaves out stays as it is. */
    private static CompletableFuture<Response> put(Inquiry inquiry) {
        Part body = inquiry.body();
        body.require(!body.isAbsent(), "is missing");
        String name = inquiry.parameter("user");
        List<String> tags =
                body.get("tags").isAbsent() ? null : body.get("tags").tags();
        String clear = Shapes.clearPassword(body);
        if (clear == null) {
            return inquiry.apply(new AccessChange.PutUser(name, tags, Shapes.hashedPassword(body)));
        }
        Sender sender = inquiry.request().sender();
        return sender.authenticator()
                .hash(clear, sender.details())
                .thenCompose(password -> inquiry.apply(new AccessChange.PutUser(name, tags, password)));
    }

    private static CompletableFuture<Response> deleteMany(Inquiry inquiry) {
        Part users = inquiry.body().get("users");
        users.require(!users.isAbsent(), "is missing");
        return inquiry.apply(users.items().stream()
                .map(Part::text)
                .distinct()
                .filter(name -> inquiry.directory().user(name) != null)
                .map(AccessChange.DeleteUser::new)
                .toArray(AccessChange[]::new));
    }

    /** The body may bring a key that clients have already. The secret is shown only in this answer. */
    private static CompletableFuture<Response> addKey(Inquiry inquiry) {
        Part body = inquiry.body();
        String id = body.get("id").text("MRAK" + HexFormat.of().withUpperCase().formatHex(Passwords.randomBytes(8)));
        String secret = body.get("secret").text(Base64.getUrlEncoder().encodeToString(Passwords.randomBytes(30)));
        body.get("id")
                .require(
                        id.matches("[\\w.-]{3,128}"),
                        "must have from 3 to 128 letters, digits, dots, hyphens or underscores");
        body.get("secret").require(secret.length() >= 16, "must have 16 characters or more");
        return inquiry.change(List.of(new AccessChange.SetKey(inquiry.user().name(), id, secret)))
                .thenApply(done -> Response.json(
                        HttpResponseStatus.CREATED,
                        Shapes.object().put("id", id).put("secret", secret).toString()));
    }

    private static CompletableFuture<Response> deleteKey(Inquiry inquiry) {
        String id = inquiry.parameter("id");
        if (inquiry.user().keys().stream().noneMatch(key -> key.id().equals(id))) {
            throw Inquiry.notFound("access key " + id + " of that user");
        }
        return inquiry.apply(new AccessChange.SetKey(inquiry.user().name(), id, null));
    }
}
