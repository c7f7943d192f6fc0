package io.millrace.federation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Broker;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Request;
import io.millrace.admin.Response;
import io.millrace.admin.Routes;
import io.millrace.admin.management.ParameterComponent;
import io.millrace.engine.command.Claim;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.access.User;
import io.millrace.engine.command.policy.ChangeParameter;
import io.millrace.engine.view.Duty;
import io.millrace.engine.view.Parameter;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** RabbitMQ's routes for the state of shovels, and the check of their parameters. */
public final class ShovelApi implements ParameterComponent {
    private static final String PATH = "/api/shovels";
    private static final String ONE = PATH + "/vhost/{vhost}/{name}";

    private final Supplier<Broker> broker;

    public ShovelApi(Supplier<Broker> broker) {
        this.broker = broker;
    }

    public void addTo(Routes routes) {
        routes.guarded(HttpMethod.GET, PATH, Tag.MONITORING, (request, path) -> list(null));
        routes.guarded(HttpMethod.GET, PATH + "/{vhost}", Tag.MONITORING, (request, path) -> list(path.get("vhost")));
        routes.guarded(
                HttpMethod.GET,
                ONE,
                Tag.MONITORING,
                (request, path) -> survey().thenApply(all -> answer(status(all, find(all, path)))));
        routes.guarded(HttpMethod.DELETE, ONE, Tag.POLICYMAKER, this::delete);
        routes.guarded(HttpMethod.DELETE, ONE + "/restart", Tag.POLICYMAKER, this::restart);
    }

    @Override
    public String name() {
        return Survey.COMPONENT;
    }

    @Override
    public void check(@Nullable Request by, String virtualHost, String name, JsonNode value) {
        Definition definition;
        try {
            definition = Definition.read(value);
        } catch (IllegalArgumentException e) {
            throw new HttpRefusal(HttpResponseStatus.BAD_REQUEST, "shovel '" + name + "': " + e.getMessage());
        }
        if (by == null || by.has(Tag.ADMINISTRATOR)) {
            return;
        }
        // The server's own key is such a file.
        if (definition.uris().anyMatch(BrokerUri::namesFiles)) {
            throw HttpRefusal.notAuthorised("only an administrator may name the server's files in a shovel's URI");
        }
        // Brokers trust guest on loopback, which a link can call from and its maker may not.
        if (definition.uris().anyMatch(BrokerUri::logsInAsGuest)) {
            throw HttpRefusal.notAuthorised(
                    "only an administrator may have a shovel log in as guest; name another user in its URI");
        }
    }

    private CompletableFuture<Response> list(@Nullable String virtualHost) {
        return survey().thenApply(all -> answer(JsonNodeFactory.instance
                .arrayNode()
                .addAll(all.links().stream()
                        .filter(link ->
                                virtualHost == null || link.virtualHost().equals(virtualHost))
                        .map(link -> status(all, link))
                        .toList())));
    }

    private CompletableFuture<Response> delete(Request request, Map<String, String> path) {
        return changeable(request, path)
                .thenCompose(link -> broker.get()
                        .ask(
                                request,
                                link.virtualHost(),
                                caller -> caller.call(new ChangeParameter(name(), link.name(), null))))
                .thenApply(done -> Response.noContent());
    }

    /** Its node sees that it no longer has the link, and stops it. Then any node claims it. */
    private CompletableFuture<Response> restart(Request request, Map<String, String> path) {
        return changeable(request, path)
                .thenCompose(link -> broker.get()
                        .ask(
                                new Connect(Connect.NO_HOST, request.user().name()),
                                caller -> caller.call(new Claim(Claim.Action.RELEASE, Survey.dutyName(link), ""))))
                .thenApply(done -> Response.noContent());
    }

    private CompletableFuture<Parameter> changeable(Request request, Map<String, String> path) {
        User user = request.sender().authenticator().directory().user(request.user());
        if (!request.has(Tag.ADMINISTRATOR)
                && (user == null || !user.permissions().containsKey(path.get("vhost")))) {
            throw HttpRefusal.notAuthorised("this needs permissions in the shovel's vhost");
        }
        return survey().thenApply(all -> find(all, path));
    }

    /** What follows it is not for the engine's thread. */
    private CompletableFuture<Survey> survey() {
        Broker current = broker.get();
        return current.node()
                .survey(Survey::of)
                .handleAsync(
                        (survey, failure) -> {
                            if (failure != null) {
                                throw new HttpRefusal(
                                        HttpResponseStatus.SERVICE_UNAVAILABLE, "the node is catching up");
                            }
                            return survey;
                        },
                        current.thread());
    }

    private static Parameter find(Survey survey, Map<String, String> path) {
        return survey.links().stream()
                .filter(link -> link.virtualHost().equals(path.get("vhost"))
                        && link.name().equals(path.get("name")))
                .findFirst()
                .orElseThrow(() -> new HttpRefusal(HttpResponseStatus.NOT_FOUND, "there is no such shovel"));
    }

    private static ObjectNode status(Survey survey, Parameter link) {
        Duty duty = survey.dutyOf(link);
        Report report = Report.of(duty);
        ObjectNode status = JsonNodeFactory.instance
                .objectNode()
                .put("name", link.name())
                .put("vhost", link.virtualHost())
                .put("node", duty == null ? "" : "millrace@" + duty.node())
                .put("type", "dynamic")
                .put("state", report.state().name().toLowerCase(Locale.ROOT))
                .put("reason", report.reason())
                .put(
                        "timestamp",
                        report.sinceMillis() == 0
                                ? ""
                                : Instant.ofEpochSecond(report.sinceMillis() / 1000)
                                        .toString())
                .put("forwarded", report.forwarded())
                .put("looped", report.looped())
                .put("pending", report.pending())
                .put("blocked_status", report.heldUp() ? "blocked" : "running");
        Definition definition = Definition.of(link);
        definition
                .source()
                .describe(report.attempt())
                .forEach((key, text) -> status.put("src_" + key.replace('-', '_'), text));
        definition
                .destination()
                .describe(definition.destinationTurn(report.attempt()))
                .forEach((key, text) -> status.put("dest_" + key.replace('-', '_'), text));
        return status;
    }

    private static Response answer(JsonNode body) {
        return Response.ok(body.toString());
    }
}
