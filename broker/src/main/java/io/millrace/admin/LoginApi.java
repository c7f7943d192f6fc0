package io.millrace.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.access.User;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Logs the console in and out. */
final class LoginApi {
    record Login(String username, String password) {}

    record Identity(String name, List<String> tags) {}

    private final Logins logins;
    private final Executor worker;

    LoginApi(Logins logins, Executor worker) {
        this.logins = logins;
        this.worker = worker;
    }

    void addTo(Routes routes) {
        routes.open(
                HttpMethod.POST,
                "/api/login",
                (request, parameters) -> completedFuture(request).thenComposeAsync(this::logIn, worker));
        routes.open(HttpMethod.POST, "/api/logout", (request, parameters) -> completedFuture(logOut(request)));
        routes.guarded(
                HttpMethod.GET,
                "/api/whoami",
                Tag.MANAGEMENT,
                (request, parameters) -> completedFuture(identity(userOf(request))));
    }

    private CompletableFuture<Response> logIn(Request request) {
        Login login = Json.read(request.body(), Login.class)
                .orElseThrow(() -> new HttpRefusal(
                        HttpResponseStatus.BAD_REQUEST, "the body must be JSON with a username and a password"));
        User before = request.sender().authenticator().directory().user(login.username());
        return logins.require(request, login.username(), login.password())
                .thenComposeAsync(
                        known -> {
                            User user = userOf(known);
                            // A cookie lasts as long as the password that it is issued under, so that must be the one
                            // that was checked.
                            return before == null || !before.password().equals(user.password())
                                    ? logIn(request)
                                    : completedFuture(identity(user)
                                            .withHeader(
                                                    "set-cookie",
                                                    logins.cookies().issue(known, user)));
                        },
                        worker);
    }

    private Response logOut(Request request) {
        Logins.requireOwnSite(request);
        return Response.noContent().withHeader("set-cookie", logins.cookies().revoke(request));
    }

    private static User userOf(Request request) {
        User user = request.sender().authenticator().directory().user(request.user());
        if (user == null) {
            throw new HttpRefusal(HttpResponseStatus.SERVICE_UNAVAILABLE, "the node is starting");
        }
        return user;
    }

    private static Response identity(User user) {
        return Response.ok(new Identity(user.name(), user.tags()));
    }
}
