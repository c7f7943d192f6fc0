package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.millrace.admin.Response;
import io.millrace.admin.management.ConnectionShapes.Channel;
import io.millrace.admin.management.ConnectionShapes.Connection;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.access.EndClient;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.view.Catalog;
import io.millrace.engine.view.ConsumerInfo;
import io.millrace.engine.view.SessionInfo;
import io.millrace.node.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The connections of every protocol and node, with their channels and consumers. Without the tag monitoring, a user sees their own. */
final class ConnectionRoutes {
    private static final int MAX_REASON_LENGTH = 200;

    private ConnectionRoutes() {}

    static void addTo(ManagementApi api) {
        for (String path : List.of("connections", "vhosts/{vhost}/connections", "connections/username/{user}")) {
            api.get(path, ConnectionRoutes::list);
        }
        api.get("connections/{connection}", ConnectionRoutes::show);
        for (String path : List.of("connections/{connection}", "connections/username/{user}")) {
            api.serve(DELETE, path, Tag.MANAGEMENT, ConnectionRoutes::close);
        }
        for (String path : List.of("channels", "vhosts/{vhost}/channels", "connections/{connection}/channels")) {
            api.get(
                    path,
                    errand -> select(errand)
                            .thenCompose(connections -> channels(errand, connections))
                            .thenCompose(all -> Listing.of(errand, all, Channel::name, ConnectionShapes::channel)));
        }
        api.get("channels/{channel}", ConnectionRoutes::showChannel);
        for (String path : List.of("consumers", "consumers/{vhost}")) {
            api.get(path, ConnectionRoutes::listConsumers);
        }
    }

    /** Those that the path names, among those that the user may see. */
    static CompletableFuture<List<Connection>> select(Errand errand) {
        String user = errand.parameters().get("user");
        String name = errand.parameters().get("connection");
        boolean seesAll = errand.request().has(Tag.MONITORING);
        return inHosts(errand).thenApply(all -> {
            List<Connection> selected = all.stream()
                    .filter(each ->
                            seesAll || isOf(each, errand.request().user().name()))
                    .filter(each -> (user == null || isOf(each, user))
                            && (name == null || each.name().equals(name)))
                    .toList();
            if (name != null && selected.isEmpty()) {
                throw Errand.notFound("connection '" + name + "'");
            }
            return selected;
        });
    }

    static CompletableFuture<List<Channel>> channels(Errand errand, List<Connection> connections) {
        List<Channel> channels = new ArrayList<>();
        return errand.walk(
                        connections,
                        (catalog, each) -> requireNonNullElse(
                                catalog.sessionsOf(each.client().number()), List.<SessionInfo>of()),
                        (connection, session) -> channels.add(new Channel(connection, session)))
                .thenApply(done -> channels);
    }

    private static CompletableFuture<List<Connection>> inHosts(Errand errand) {
        Set<String> hosts = Set.copyOf(errand.hosts());
        return errand.survey(Catalog::clients)
                .thenApplyAsync(
                        clients -> clients.stream()
                                .map(Connection::of)
                                .filter(each -> hosts.contains(each.login().virtualHost()))
                                .toList(),
                        errand.api().worker());
    }

    private static CompletableFuture<Response> list(Errand errand) {
        return select(errand)
                .thenCompose(all -> new Listing<>(
                                errand, Connection::name, ConnectionRoutes::countChannels, ConnectionShapes::connection)
                        .answer(all, each -> each.login().details().name()));
    }

    private static List<Integer> countChannels(Catalog catalog, Connection connection) {
        List<SessionInfo> sessions = catalog.sessionsOf(connection.client().number());
        return sessions == null ? List.of() : List.of(sessions.size());
    }

    private static CompletableFuture<Response> show(Errand errand) {
        return select(errand)
                .thenCompose(found -> channels(errand, found.subList(0, 1))
                        .thenApply(channels ->
                                Listing.one(errand, ConnectionShapes.connection(found.get(0), channels.size()))));
    }

    private static CompletableFuture<Response> showChannel(Errand errand) {
        String name = errand.parameter("channel");
        return select(errand)
                .thenCompose(all -> channels(
                        errand,
                        all.stream()
                                .filter(each -> name.startsWith(each.name() + " ("))
                                .toList()))
                .thenApply(channels -> {
                    Channel found = channels.stream()
                            .filter(each -> each.name().equals(name))
                            .findFirst()
                            .orElseThrow(() -> Errand.notFound("channel '" + name + "'"));
                    ArrayNode consumers =
                            Shapes.array(found.session().consumers().stream().map(ConnectionShapes::consumer));
                    return Listing.one(errand, ConnectionShapes.channel(found).set("consumer_details", consumers));
                });
    }

    /** Consumers belong to their queues, so all in a virtual host may see them. */
    private static CompletableFuture<Response> listConsumers(Errand errand) {
        return inHosts(errand)
                .thenCompose(connections -> channels(errand, connections))
                .thenCompose(channels -> Listing.of(errand, ConsumerInfo::queue, ConnectionShapes::consumer)
                        .answer(
                                channels.stream()
                                        .flatMap(channel -> channel.session().consumers().stream())
                                        .toList(),
                                ConsumerInfo::tag));
    }

    private static CompletableFuture<Response> close(Errand errand) {
        // Netty gives each byte of a header as a character.
        String given = new String(
                errand.request()
                        .head()
                        .headers()
                        .get("x-reason", "Closed via management plugin")
                        .getBytes(ISO_8859_1),
                UTF_8);
        String reason = given.length() <= MAX_REASON_LENGTH
                ? given
                : given.substring(0, given.offsetByCodePoints(MAX_REASON_LENGTH + 1, -1));
        return select(errand)
                .thenCompose(doomed -> errand.ask(
                        Connect.NO_HOST,
                        caller -> CompletableFuture.allOf(doomed.stream()
                                .map(each -> end(caller, each, reason))
                                .toArray(CompletableFuture[]::new))))
                .thenApply(done -> Response.noContent());
    }

    /** One that has left meanwhile is as good as closed. */
    private static CompletableFuture<?> end(Caller caller, Connection connection, String reason) {
        return caller.call(new EndClient(
                        connection.client().number(), connection.login().user().name(), reason))
                .exceptionallyCompose(failure -> failure instanceof RefusedException refused
                                && refused.refusal().reason() == Refusal.Reason.NOT_FOUND
                        ? completedFuture(Reply.DONE)
                        : CompletableFuture.failedFuture(failure));
    }

    private static boolean isOf(Connection connection, String user) {
        return connection.login().user().isUser()
                && connection.login().user().name().equals(user);
    }
}
