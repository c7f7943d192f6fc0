package io.millrace.admin.browse;

import io.millrace.admin.Response;
import io.millrace.node.browse.Census;
import io.netty.handler.codec.http.HttpMethod;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Groups dead letters by why they died. */
public final class CauseApi {
    public static final String PATH = "/api/dead-letters";

    /** The messages of one queue that share a cause. In its error, numbers and ids are {@code #}. */
    public record Group(
            String vhost,
            String queue,
            String reason,
            String source,
            String error,
            String exampleError,
            long count,
            long firstMillis,
            long lastMillis,
            String exampleRef) {
        static Group of(Census.Group group) {
            return new Group(
                    group.virtualHost(),
                    group.queue(),
                    group.kind().reason(),
                    group.kind().source(),
                    group.kind().error(),
                    group.exampleError(),
                    group.count(),
                    group.firstMillis(),
                    group.lastMillis(),
                    group.example().toString());
        }
    }

    public record Causes(List<Group> causes, long examined, boolean complete) {
        static Causes of(Census census) {
            return new Causes(census.groups().stream().map(Group::of).toList(), census.examined(), census.isComplete());
        }
    }

    private CauseApi() {}

    static void addTo(BrowseRoutes routes) {
        routes.add(
                HttpMethod.GET,
                "causes",
                call -> call.answer(
                        caller -> new Census().addQueue(caller.link(), call.host(), call.queue()), Causes::of));
        routes.addAt(HttpMethod.GET, PATH + "/{vhost}", call -> count(call, List.of(call.host())));
        routes.addAt(HttpMethod.GET, PATH, call -> count(call, hostsOfUser(call)));
    }

    private static List<String> hostsOfUser(QueueCall call) {
        var user = call.broker().node().directory().user(call.request().user());
        return user == null
                ? List.of()
                : user.permissions().keySet().stream().sorted().toList();
    }

    private static CompletableFuture<Response> count(QueueCall call, List<String> hosts) {
        CompletableFuture<Census> last = CompletableFuture.completedFuture(new Census());
        for (String host : hosts) {
            last = last.thenComposeAsync(
                    census -> census.mayGoOn()
                            ? call.askHost(host, caller -> census.addHost(caller.link(), host))
                            : CompletableFuture.completedFuture(census),
                    call.broker().thread());
        }
        return last.thenApplyAsync(census -> Response.ok(Causes.of(census)), call.worker());
    }
}
