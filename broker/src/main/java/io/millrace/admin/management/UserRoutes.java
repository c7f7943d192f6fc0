package io.millrace.admin.management;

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

    static void addTo(ManagementApi api) {
        api.show("users", errand -> Shapes.array(errand.users().map(AccessShapes::user)));
        api.show(
                "users/without-permissions",
                errand -> Shapes.array(errand.users()
                        .filter(user -> user.permissions().isEmpty())
                        .map(AccessShapes::user)));
        api.administer(POST, "users/bulk-delete", UserRoutes::deleteMany);
        api.show(USER, errand -> AccessShapes.user(errand.user()));
        api.administer(PUT, USER, UserRoutes::put);
        api.administer(DELETE, USER, errand -> errand.apply(new AccessChange.DeleteUser(errand.parameter("user"))));
        api.show(
                KEYS,
                errand -> Shapes.array(
                        errand.user().keys().stream().map(key -> Shapes.object().put("id", key.id()))));
        api.administer(POST, KEYS, UserRoutes::addKey);
        api.administer(DELETE, KEYS + "/{id}", UserRoutes::deleteKey);
    }

    /** What the body leaves out stays as it is. */
    private static CompletableFuture<Response> put(Errand errand) {
        Input body = errand.body();
        body.require(errand.request().body().length > 0, "is missing");
        String name = errand.newName("user");
        List<String> tags = body.get("tags").isAbsent() ? null : AccessShapes.tags(body.get("tags"));
        String clear = AccessShapes.clearPassword(body);
        if (clear == null) {
            return errand.apply(new AccessChange.PutUser(name, tags, AccessShapes.hashedPassword(body)));
        }
        Sender sender = errand.request().sender();
        return sender.authenticator()
                .hash(clear, sender.details())
                .thenCompose(password -> errand.apply(new AccessChange.PutUser(name, tags, password)));
    }

    private static CompletableFuture<Response> deleteMany(Errand errand) {
        Input users = errand.body().get("users").present();
        return errand.apply(users.items().stream()
                .map(Input::text)
                .distinct()
                .filter(name -> errand.directory().user(name) != null)
                .map(AccessChange.DeleteUser::new)
                .toArray(AccessChange[]::new));
    }

    /** The body may bring a key that clients have already. The secret is shown only in this answer. */
    private static CompletableFuture<Response> addKey(Errand errand) {
        Input body = errand.body();
        String id = body.get("id").text("MRAK" + HexFormat.of().withUpperCase().formatHex(Passwords.randomBytes(8)));
        String secret = body.get("secret").shortText(Base64.getUrlEncoder().encodeToString(Passwords.randomBytes(30)));
        body.get("id")
                .require(
                        id.matches("[\\w.-]{3,128}"),
                        "must have from 3 to 128 letters, digits, dots, hyphens or underscores");
        body.get("secret").require(secret.length() >= 16, "must have 16 characters or more");
        return errand.apply(new AccessChange.SetKey(errand.user().name(), id, secret))
                .thenApply(done -> Response.json(
                        HttpResponseStatus.CREATED,
                        Shapes.object().put("id", id).put("secret", secret).toString()));
    }

    private static CompletableFuture<Response> deleteKey(Errand errand) {
        String id = errand.parameter("id");
        if (errand.user().keys().stream().noneMatch(key -> key.id().equals(id))) {
            throw Errand.notFound("access key " + id + " of that user");
        }
        return errand.apply(new AccessChange.SetKey(errand.user().name(), id, null));
    }
}
