package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.GET;
import static io.netty.handler.codec.http.HttpMethod.POST;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Request;
import io.millrace.admin.Response;
import io.millrace.engine.command.access.Tag;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Exports and imports the definitions of the cluster, or of one virtual host. */
final class DefinitionRoutes {
    private DefinitionRoutes() {}

    static void addTo(ManagementApi api, Executor importer) {
        for (String path : List.of("definitions", "definitions/{vhost}")) {
            api.serve(
                    GET,
                    path,
                    Tag.ADMINISTRATOR,
                    errand -> LongAnswer.of(errand, out -> new Export(errand, out).write()));
            api.serve(POST, path, Tag.ADMINISTRATOR, ManagementApi.MAX_BODY_BYTES, errand -> take(errand, importer));
        }
    }

    private static CompletableFuture<Response> take(Errand errand, Executor importer) {
        Request request = errand.request();
        if (request.head().headers().get("content-type", "").startsWith("multipart/")) {
            throw new HttpRefusal(
                    HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE, "send the file itself as the body, not a form");
        }
        String host = errand.parameters().containsKey("vhost") ? errand.host() : null;
        Import file = new Import(
                request.body(), errand.api().components(), request.sender().authenticator());
        return completedFuture(file)
                .thenComposeAsync(same -> file.forRequest(errand.api().broker(), request, host), importer)
                .thenApply(skipped -> skipped.isEmpty()
                        ? Response.noContent()
                        : Shapes.ok(Shapes.object()
                                .set("skipped", Shapes.array(skipped.stream().map(Shapes::text)))));
    }
}
