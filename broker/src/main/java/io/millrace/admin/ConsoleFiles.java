package io.millrace.admin;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Serves the web console from the class path. Its files hold no data, so they need no login. */
final class ConsoleFiles {
    private static final String FOLDER = "/io/millrace/console/";
    private static final String OWN_FILE = "[a-z]+/[a-z-]+\\.(js|css|svg)";

    private static final Map<String, String> LIBRARIES = Map.of(
            "lib/preact.js", "/META-INF/resources/_static/htm/3.1.1/preact/standalone.module.js",
            "lib/uplot.js", "/META-INF/resources/webjars/uplot/1.6.30/dist/uPlot.esm.js",
            "lib/uplot.css", "/META-INF/resources/webjars/uplot/1.6.30/dist/uPlot.min.css");

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    /** Trusted types, with no policy allowed, make the browser refuse to parse any string as HTML. */
    private static final String CONTENT_SECURITY_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private final Executor worker;

    ConsoleFiles(Executor worker) {
        this.worker = worker;
    }

    void addTo(Routes routes) {
        routes.open(HttpMethod.GET, "/", (request, parameters) -> serve(FOLDER + "index.html"));
        routes.open(
                HttpMethod.GET,
                "/console/{folder}/{file}",
                (request, parameters) -> serve(resource(parameters.get("folder") + "/" + parameters.get("file"))));
    }

    private static String resource(String name) {
        if (!name.matches(OWN_FILE)) {
            throw notFound();
        }
        return LIBRARIES.getOrDefault(name, FOLDER + name);
    }

    private CompletableFuture<Response> serve(String resource) {
        String type = requireNonNull(TYPES.get(resource.substring(resource.lastIndexOf('.') + 1)));
        Map<String, String> headers =
                Map.of("content-type", type + "; charset=utf-8", "content-security-policy", CONTENT_SECURITY_POLICY);
        return CompletableFuture.supplyAsync(
                () -> new Response(HttpResponseStatus.OK, headers, read(resource)), worker);
    }

    private static byte[] read(String resource) {
        try (InputStream file = ConsoleFiles.class.getResourceAsStream(resource)) {
            if (file == null) {
                throw notFound();
            }
            return file.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static HttpRefusal notFound() {
        return new HttpRefusal(HttpResponseStatus.NOT_FOUND, "the console has no such file");
    }
}
