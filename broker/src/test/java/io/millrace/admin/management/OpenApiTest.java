package io.millrace.admin.management;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.admin.AdminServer;
import io.millrace.admin.Routes;
import io.millrace.node.Authenticator;
import io.millrace.server.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenApiTest {
    /** RabbitMQ documents its own routes, and the console's files are no API. */
    private static final Pattern NOT_OUR_OWN = Pattern.compile("|/|/console/.*"
            + "|/api/(overview|version|whoami|cluster-name|extensions|nodes|feature-flags|deprecated-features|aliveness-test|health/checks"
            + "|vhosts|(topic-)?permissions|(user|vhost)-limits|(operator-)?policies|(global-)?parameters|definitions"
            + "|exchanges|bindings|connections|channels|consumers)(/.*)?"
            + "|/api/users(/[^/]+(/(topic-)?permissions)?)?"
            + "|/api/queues(/detailed|/\\{}(/\\{}(/contents|/bindings|/get)?)?)?");

    private static TestServer server;
    private static Http http;
    private static JsonNode description;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data);
        http = new Http(server);
        description = http.get("openapi.json");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void itHasEachOfOurOwnRoutesWithItsTagAndNoOther() {
        List<String> described = new ArrayList<>();
        description
                .path("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (operation.has("operationId")) {
                        described.add(line(
                                method,
                                path,
                                operation.at("/security/0/login/0").asText()));
                    }
                }));
        List<Routes.Entry> routes =
                new AdminServer(Authenticator.only("a", "b")).routes().list();

        assertThat(described)
                .as("admin/openapi.json")
                .containsExactlyInAnyOrderElementsOf(routes.stream()
                        .filter(route ->
                                !NOT_OUR_OWN.matcher(withoutNames(route.path())).matches())
                        .map(route -> line(
                                route.method().name(),
                                route.path(),
                                route.tag() == null ? "" : route.tag().name()))
                        .toList());
    }

    @Test
    void eachReferenceLeadsSomewhere() {
        assertThat(description.findValuesAsText("$ref"))
                .isNotEmpty()
                .noneMatch(ref -> description.at(ref.substring(1)).isMissingNode());
        assertThat(description.findValuesAsText("operationId")).doesNotHaveDuplicates();
        assertThat(description.at("/components/schemas/RepairOrder/required")).isEqualTo(Http.json("['action']"));
    }

    @Test
    void eachAnswerToAGetHasTheShapeThatItDescribes() {
        http.put("queues/%2F/q", "{'durable': true}");
        http.put("queues/%2F/s", "{'durable': true, 'arguments': {'x-queue-type': 'stream'}}");
        http.post(
                "exchanges/%2F/amq.default/publish",
                "{'routing_key': 'q', 'payload': '', 'properties': {'message_id': 'm'}}");
        Map<String, String> values = Map.of(
                "{vhost}", "%2F",
                "{queue}", "q",
                "{name}", "s",
                "{user}", "guest",
                "{ref}", http.get("queues/%2F/q/messages").at("/messages/0/ref").asText(),
                "{id}",
                        http.post("queues/%2F/q/repairs", "{'action': 'retry', 'filter': {}}")
                                .path("id")
                                .asText());

        description.path("paths").forEachEntry((path, item) -> {
            JsonNode schema = item.at("/get/responses/200/content/application~1json/schema");
            // Only a Kafka client could make a group.
            if (path.startsWith("/api/") && !path.startsWith("/api/groups/") && !schema.isMissingNode()) {
                String target = Pattern.compile("\\{\\w+}")
                        .matcher(path.substring("/api/".length()))
                        .replaceAll(name -> values.get(name.group()));
                assertFits(http.get(target + (target.equals("trace") ? "?id=m" : "?wait_millis=1")), schema, path);
            }
        });
    }

    private static void assertFits(JsonNode value, JsonNode schema, String place) {
        if (schema.has("$ref")) {
            assertFits(value, description.at(schema.path("$ref").asText().substring(1)), place);
        } else if (schema.has("oneOf")) {
            assertFits(value, schema.path("oneOf").get(value.isNull() ? 1 : 0), place);
        } else {
            assertThat(
                            value.isIntegralNumber()
                                    ? "integer"
                                    : value.getNodeType().name())
                    .as(place)
                    .isEqualToIgnoringCase(schema.path("type").asText());
            if (schema.has("properties")) {
                assertThat(value.fieldNames())
                        .toIterable()
                        .as(place)
                        .containsExactlyInAnyOrderElementsOf(schema.path("properties")::fieldNames);
                value.forEachEntry((name, part) ->
                        assertFits(part, schema.path("properties").path(name), place + " " + name));
            } else if (value.isArray()) {
                value.forEach(item -> assertFits(item, schema.path("items"), place));
            }
        }
    }

    private static String line(String method, String path, String tag) {
        return (method + " " + withoutNames(path) + " " + tag).toLowerCase(Locale.ROOT);
    }

    private static String withoutNames(String path) {
        return path.replaceAll("\\{\\w+}", "{}");
    }
}
