package io.millrace.admin;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.access.Tag;
import io.millrace.journal.peer.PeerAddress;
import io.millrace.node.ClusterControl;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows the cluster, and changes its members. */
public final class ClusterApi {
    public static final String STATUS_PATH = "/api/cluster";
    public static final String MEMBERS_PATH = STATUS_PATH + "/members/";

    public record NewMember(String address) {}

    private final Supplier<ClusterControl> cluster;

    ClusterApi(Supplier<ClusterControl> cluster) {
        this.cluster = cluster;
    }

    void addTo(Routes routes) {
        routes.guarded(HttpMethod.GET, STATUS_PATH, Tag.MONITORING, (request, parameters) -> status());
        routes.guarded(HttpMethod.PUT, MEMBERS_PATH + "{id}", (request, parameters) -> add(id(parameters), request));
        routes.guarded(HttpMethod.DELETE, MEMBERS_PATH + "{id}", (request, parameters) -> remove(id(parameters)));
    }

    private CompletableFuture<Response> status() {
        return CompletableFuture.completedFuture(Response.ok(cluster.get().status()));
    }

    private CompletableFuture<Response> add(int node, Request request) {
        NewMember member = Json.read(request.body(), NewMember.class)
                .orElseThrow(() -> new HttpRefusal(
                        HttpResponseStatus.BAD_REQUEST, "the body must be JSON such as {\"address\":\"host:25672\"}"));
        PeerAddress address = parsed(() -> MemberEntry.parseAddress(member.address(), OptionalInt.empty()));
        return outcome(cluster.get().add(node, address));
    }

    private CompletableFuture<Response> remove(int node) {
        return outcome(cluster.get().remove(node));
    }

    private static int id(Map<String, String> parameters) {
        return parsed(() -> MemberEntry.parseId(requireNonNull(parameters.get("id"))));
    }

    private static <T> T parsed(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw new HttpRefusal(HttpResponseStatus.BAD_REQUEST, String.valueOf(e.getMessage()));
        }
    }

    private static CompletableFuture<Response> outcome(CompletableFuture<@Nullable Void> change) {
        return change.thenApply(done -> Response.noContent())
                .exceptionallyCompose(failure -> failure.getCause() instanceof IllegalStateException refusal
                        ? CompletableFuture.completedFuture(
                                Response.error(HttpResponseStatus.CONFLICT, String.valueOf(refusal.getMessage())))
                        : CompletableFuture.failedFuture(failure));
    }
}
