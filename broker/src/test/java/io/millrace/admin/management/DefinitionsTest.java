package io.millrace.admin.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two files were exported from RabbitMQ 4.2.5, and only indented. */
class DefinitionsTest extends ApiFixture {

    private static final List<String> SECTIONS = List.of(
            "users",
            "vhosts",
            "permissions",
            "topic_permissions",
            "parameters",
            "global_parameters",
            "policies",
            "queues",
            "exchanges",
            "bindings");

    /** Its last section, the bindings, is for each test to end. */
    private static final String SOUND = """
            {'users': [{'name': 'new', 'password': 'secret', 'tags': []}],
             'vhosts': [{'name': 'new'}],
             'global_parameters': [{'name': 'new', 'value': 1}],
             'policies': [{'vhost': '/', 'name': 'new', 'pattern': '', 'definition': {'max-length': 0}}],
             'exchanges': [{'vhost': '/', 'name': 'new', 'type': 'topic', 'auto_delete': true}],
             'queues': [{'vhost': 'new', 'name': 'new'}, {'vhost': '/', 'name': 'new', 'arguments': {'x-queue-type': 'stream'}}],
             'bindings': [{'vhost': '/', 'source': 'amq.topic', 'destination': 'new', 'destination_type': 'exchange'},
            """;

    @Test
    void anExportOfRabbitMqKeepsItsMeaningThroughImportRestartAndExport(@TempDir Path data) throws Exception {
        byte[] file = resource("rabbitmq-4.2.5.json");
        try (TestServer own = new TestServer(data)) {
            Http api = new Http(own);
            assertThat(api.send("POST", "definitions", file).status()).isEqualTo(204);
            own.restart();
            JsonNode exported = api.get("definitions");
            assertSameMeaning(exported, Http.parse(new String(file, UTF_8)));
            assertThat(exported.path("exchanges").findValuesAsText("vhost"))
                    .as("so that exports can be compared")
                    .isSorted();

            assertThat(api.send("POST", "definitions", exported.toString().getBytes(UTF_8))
                            .status())
                    .isEqualTo(204);
            assertThat(api.get("definitions")).isEqualTo(exported);

            Channel worker = logIn(own, "worker", "worker-secret").createChannel();
            worker.confirmSelect();
            worker.basicPublish("events", "order.placed", null, "17".getBytes(UTF_8));
            worker.waitForConfirmsOrDie();
            assertThat(worker.basicGet("orders", true).getBody()).asString().isEqualTo("17");
            assertThatThrownBy(() -> worker.basicGet("mail", true)).rootCause().hasMessageContaining("ACCESS_REFUSED");
            assertThatThrownBy(() -> logIn(own, "worker", "wrong")).isInstanceOf(AuthenticationFailureException.class);
            assertThatThrownBy(() -> logIn(own, "device", "")).isInstanceOf(AuthenticationFailureException.class);
            assertThat(api.get("queues/shop/orders").path("effective_policy_definition"))
                    .isEqualTo(Http.json("{'max-length': 500, 'overflow': 'reject-publish'}"));
        }
    }

    @Test
    void theFileOfOneVirtualHostGoesIntoAnother() throws IOException {
        byte[] file = resource("rabbitmq-4.2.5-shop.json");
        assertThat(http.send("POST", "definitions", file).failed(400))
                .contains("a file of one vhost must be imported into a vhost");

        http.put("vhosts/copy", "{}");
        assertThat(http.send("POST", "definitions/copy", file).status()).isEqualTo(204);
        assertSameMeaning(http.get("definitions/copy"), Http.parse(new String(file, UTF_8)));
    }

    @Test
    void whatHasNoPlaceHereIsNamedAndTheRestIsTaken() {
        http.put("vhosts/part", "{}");
        http.put("queues/part/old", "{'durable': true}");
        JsonNode answer = http.post("definitions/part", """
                {'parameters': [{'component': 'mqtt-bridge', 'name': 'up', 'value': {}}],
                 'policies': [{'name': 'p', 'pattern': '', 'definition': {'federation-upstream-set': 'all', 'max-length': 9}}],
                 'exchanges': [{'name': 'dice', 'type': 'x-random'}],
                 'queues': [{'name': 'taken', 'durabel': false},
                            {'name': 'old', 'arguments': {'x-max-priority': 3}}],
                 'bindings': [{'source': 'dice', 'destination': 'taken', 'destination_type': 'queue'}],
                 'qeues': []}""");

        assertThat(answer.path("skipped").valueStream().map(JsonNode::asText))
                .satisfiesExactly(
                        remark -> assertThat(remark).contains("section 'qeues'"),
                        remark -> assertThat(remark)
                                .startsWith("line 1: parameters[0]")
                                .contains("mqtt-bridge"),
                        remark -> assertThat(remark)
                                .startsWith("line 2: policies[0]")
                                .contains("federation-upstream-set"),
                        remark -> assertThat(remark)
                                .startsWith("line 3: exchanges[0]")
                                .contains("x-random"),
                        remark -> assertThat(remark)
                                .startsWith("line 4: queues[0]")
                                .contains("durabel"),
                        remark -> assertThat(remark)
                                .startsWith("line 6: bindings[0]")
                                .contains("left out"),
                        remark -> assertThat(remark)
                                .startsWith("line 5: queues[1]")
                                .contains("x-max-priority"));
        assertThat(http.get("queues/part/taken").path("effective_policy_definition"))
                .isEqualTo(Http.json("{'max-length': 9}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'vhost': '/', 'source': 'new', 'destination': 'nil', 'destination_type': 'queue'}]}   | line 8: bindings[1]: no queue 'nil'
            {'vhost': 'nil', 'source': 'new', 'destination': 'new', 'destination_type': 'queue'}]} | line 8: bindings[1]: there is no vhost 'nil'
            {'vhost': '/', 'source': 'new', 'destination': 'new', 'destination_type': 'topic'}]}   | line 8: bindings[1].destination_type must be one of
            {'vhost': '/', 'destination': 'new'}]}                                                 | line 8: bindings[1].source is missing
            7]}                                                                                    | line 8: bindings[1] must be an object
            {'vhost': '/', 'vhost': '/'}]}                                                         | at line 8, column
            {'vhost':                                                                              | is not JSON at line 8
            ]}                                                                                     | is not JSON at line 8, column 1
            """)
    void aBadFileChangesNothingAndTheErrorSaysWhere(String end, String error) throws Exception {
        Channel channel = server.connect().createChannel();
        channel.queueDeclare("kept", true, false, false, null);
        channel.queuePurge("kept");
        http.post("exchanges/%2F/amq.default/publish", "{'routing_key': 'kept', 'payload': ''}");
        JsonNode before = http.get("definitions");

        assertThat(http.call("POST", "definitions", SOUND + end).failed(400)).contains(error);

        assertThat(http.get("definitions")).isEqualTo(before);
        assertThat(channel.messageCount("kept"))
                .as("which the file's policy would have dropped")
                .isOne();
    }

    @Test
    void aServerStartsWithItsFileAndKeepsMessagesWhenItStartsAgain(@TempDir Path folder) throws Exception {
        Path file = Files.write(folder.resolve("definitions.json"), resource("rabbitmq-4.2.5.json"));
        try (TestServer own = new TestServer(folder.resolve("data"), "definitions=" + file)) {
            Channel channel = logIn(own, "ann", "ann-secret").createChannel();
            channel.confirmSelect();
            channel.basicPublish("events", "order.placed", null, new byte[0]);
            channel.waitForConfirmsOrDie();
            own.restart();
            assertThat(logIn(own, "ann", "ann-secret").createChannel().messageCount("orders"))
                    .isOne();
        }
    }

    @Test
    void aServerDoesNotStartWithABadFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("bad.json"), "{\"queues\": [\n{\"vhost\": \"/\", \"name\": 7}]}");
        assertThatThrownBy(() -> new TestServer(folder.resolve("data"), "definitions=" + file))
                .hasMessage("cannot import the definitions in " + file + ": line 2: queues[0].name must be a text");
    }

    private static Connection logIn(TestServer at, String user, String password) throws Exception {
        return at.connect(factory -> {
            factory.setVirtualHost("shop");
            factory.setUsername(user);
            factory.setPassword(password);
        });
    }

    private static void assertSameMeaning(JsonNode ours, JsonNode theirs) {
        for (String section : SECTIONS) {
            assertThat(meaning(ours.path(section)))
                    .as(section)
                    .containsExactlyInAnyOrderElementsOf(meaning(theirs.path(section)));
        }
    }

    /** A virtual host says some things twice, and the id of a cluster stays with it. */
    private static List<JsonNode> meaning(JsonNode section) {
        return section.valueStream()
                .filter(entry -> !entry.path("name").asText().equals("internal_cluster_id"))
                .<JsonNode>map(entry -> entry.<ObjectNode>deepCopy().without("default_queue_type"))
                .toList();
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream file = DefinitionsTest.class.getResourceAsStream(name)) {
            return file.readAllBytes();
        }
    }
}
