package io.millrace.admin.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import io.netty.util.NetUtil;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What particular tools send and read, and what is refused. */
class ManagementTest extends ApiFixture {

    @Test
    void nServiceBusReadsTheDeliveryLimitWithoutStatistics() {
        http.put("queues/%2F/endpoint", "{'durable': true, 'arguments': {'x-queue-type': 'quorum'}}");
        assertThat(http.get("queues/%2F/endpoint").path("delivery_limit").asInt())
                .isEqualTo(20);
        http.put(
                "policies/%2F/nsb",
                "{'pattern': '^endpoint$', 'apply-to': 'quorum_queues', 'definition': {'delivery-limit': -1}}");

        JsonNode queue = http.get("queues/%2F/endpoint/?disable_stats=true");
        assertThat(queue.path("effective_policy_definition")).isEqualTo(Http.json("{'delivery-limit': -1}"));
        assertThat(queue.path("delivery_limit").asText()).isEqualTo("unlimited");
        assertThat(queue.path("policy").asText()).isEqualTo("nsb");
        assertThat(queue.has("messages_details")).isFalse();
        assertThat(http.get("overview").path("product_version").asText()).isNotEmpty();
    }

    @Test
    void kedaFindsQueuesByAPatternAndReadsTheirRates() {
        for (String name : List.of("job.1", "job.2", "jobless")) {
            http.put("queues/%2F/" + name, "{'durable': true}");
        }
        http.post("exchanges/%2F/amq.default/publish", "{'routing_key': 'job.2', 'payload': 'x'}");

        JsonNode page = http.get("queues/%2F?page=1&use_regex=true&pagination=false&name=%5Ejob%5C.%5Cd&page_size=100");
        assertThat(Http.names(page.path("items"))).containsExactly("job.1", "job.2");
        assertThat(page.path("page_count").asInt()).isOne();
        assertThat(page.at("/items/1/messages").asInt()).isOne();
        assertThat(page.at("/items/1/messages_ready").asInt()).isOne();
        assertThat(page.at("/items/1/message_stats/publish").asInt()).isOne();
        assertThat(page.at("/items/1/message_stats/publish_details/rate").isDouble())
                .isTrue();
        assertThat(page.at("/items/1/message_stats/deliver_get_details/rate").isDouble())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``        | {}          | bound/~
            order.*   | {}          | bound/order.%252A
            a b/~%.é  | {}          | bound/a%2Bb%252F%257E%2525.%25C3%25A9
            k         | {'tier': 2} | bound/k~
            """)
    void terraformFollowsTheLocationOfABinding(String key, String arguments, String start) {
        http.put("queues/%2F/bound", "{'durable': true}");
        String location = http.call(
                        "POST",
                        "bindings/%2F/e/amq.topic/q/bound",
                        "{'routing_key': '" + key + "', 'arguments': " + arguments + "}")
                .location();
        assertThat(location).startsWith(start);

        String path = "bindings/%2F/e/amq.topic/q/" + location;
        assertThat(http.get(path).path("routing_key").asText()).isEqualTo(key);
        assertThat(http.get(path).path("arguments")).isEqualTo(Http.json(arguments));
        http.delete(path);
        http.call("GET", path, "").failed(404);
    }

    @Test
    void virtualHostsArePagedAndCountTheirMessages() {
        http.put("vhosts/counted", "{}");
        http.put("queues/counted/q", "{'durable': true}");
        http.post("exchanges/counted/amq.default/publish", "{'routing_key': 'q', 'payload': ''}");

        assertThat(http.get("vhosts/counted").path("messages_ready").asInt()).isOne();
        assertThat(http.get("vhosts?page=1&name=count&columns=name,messages").path("items"))
                .isEqualTo(Http.json("[{'name': 'counted', 'messages': 1}]"));
        assertThat(Http.names(http.get("users?page=1&name=guest").path("items")))
                .containsExactly("guest");
    }

    @Test
    void rabbitmqadminFindsTheFieldsThatItRequires() throws Exception {
        Channel channel = server.connect().createChannel(77);
        channel.confirmSelect();
        channel.basicPublish("", "nowhere", null, new byte[0]);
        channel.waitForConfirmsOrDie();

        assertThat(http.get("channels?name=(77)&columns=confirm,messages_unconfirmed"))
                .isEqualTo(Http.json("[{'confirm': true, 'messages_unconfirmed': 0}]"));
        assertThat(http.get("nodes").get(0).fieldNames())
                .toIterable()
                .contains(
                        "uptime",
                        "run_queue",
                        "processors",
                        "os_pid",
                        "fd_total",
                        "proc_total",
                        "mem_limit",
                        "mem_alarm",
                        "disk_free_limit",
                        "disk_free_alarm",
                        "rates_mode",
                        "enabled_plugins",
                        "being_drained");
    }

    @Test
    void aVirtualHostKeepsWhatAPutLeavesOut() {
        http.put("vhosts/kept", "{'description': 'old', 'tags': 'a,b', 'default_queue_type': 'quorum'}");
        http.put("vhosts/kept", "");
        http.put("vhosts/kept", "{'description': 'new'}");

        assertThat(http.get("vhosts/kept?disable_stats=true&columns=description,tags,default_queue_type,messages"))
                .isEqualTo(Http.json("{'description': 'new', 'tags': ['a', 'b'], 'default_queue_type': 'quorum'}"));
    }

    @Test
    void aBodyOfManySmallPartsIsRefusedBeforeItBecomesATree() {
        String body = "{'routing_key': '', 'payload': '', 'padding': [" + "{},".repeat(100_000) + "{}]}";

        assertThat(http.call("POST", "exchanges/%2F/amq.topic/publish", body).failed(400))
                .contains("Token count");
    }

    @Test
    void aReasonForClosingMayBeOfAnyLength() throws Exception {
        Connection connection =
                server.connect(factory -> factory.getClientProperties().put("connection_name", "doomed"));
        CompletableFuture<String> reason = new CompletableFuture<>();
        connection.addShutdownListener(signal -> reason.complete(signal.getMessage()));
        String name = http.get("connections?name=doomed").at("/0/name").asText();

        try (Socket socket =
                new Socket(NetUtil.LOCALHOST4, URI.create(server.httpUrl()).getPort())) {
            socket.getOutputStream()
                    .write(("DELETE /api/connections/"
                                    + URLEncoder.encode(name, UTF_8).replace("+", "%20")
                                    + " HTTP/1.1\r\nAuthorization: Basic Z3Vlc3Q6Z3Vlc3Q=\r\nX-Reason: "
                                    + "é".repeat(300) + "\r\n\r\n")
                            .getBytes(UTF_8));

            assertThat(reason.get()).contains("CONNECTION_FORCED", "ééé");
        }
    }

    @Test
    void aLongListIsPagedSortedAndCutToColumns() {
        http.put("vhosts/many", "{}");
        ObjectNode file = Shapes.object();
        for (int i = 0; i < 1_100; i++) {
            file.withArrayProperty("queues")
                    .addObject()
                    .put("name", "q" + (1_000 + i))
                    .putObject("arguments")
                    .put("x-max-length", 1_100 - i);
        }
        http.post("definitions/many", file.toString());

        assertThat(Http.names(http.get("queues/many?columns=name")))
                .hasSize(1_100)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(
                        http.get(
                                "queues/many?page=2&page_size=2&sort=arguments.x-max-length&name=Q20&columns=name,arguments.x-max-length"))
                .isEqualTo(Http.json("""
                        {'page': 2, 'page_size': 2, 'page_count': 50, 'item_count': 2, 'filtered_count': 100, 'total_count': 1100,
                         'items': [{'name': 'q2097', 'arguments': {'x-max-length': 3}}, {'name': 'q2096', 'arguments': {'x-max-length': 4}}]}"""));
        assertThat(Http.names(http.get("queues/many?page=1&page_size=1&sort=name&sort_reverse=true")
                        .path("items")))
                .containsExactly("q2099");
        assertThat(http.get("queues/many?page=1&name=nothing").path("items")).isEmpty();
        assertThat(http.call("GET", "queues/many?page=12", "")
                        .json()
                        .path("error")
                        .asText())
                .isEqualTo("page_out_of_range");
    }

    @Test
    void aConnectionIsFoundByItsClientsNameAndAConsumerByItsTag() throws Exception {
        Channel channel = server.connect(
                        factory -> factory.getClientProperties().put("connection_name", "billing"))
                .createChannel();
        channel.basicConsume(channel.queueDeclare().getQueue(), true, "clerk", new DefaultConsumer(channel));

        assertThat(http.get("connections?name=bill").findValuesAsText("user_provided_name"))
                .containsExactly("billing");
        assertThat(http.get("consumers?name=clerk").findValuesAsText("consumer_tag"))
                .containsExactly("clerk");
        assertThat(http.get("consumers?name=nobody")).isEmpty();
        assertThat(http.get("aliveness-test/%2F")).isEqualTo(Http.json("{'status': 'ok'}"));
    }

    @Test
    void aLargeBinaryBodyComesBackWholeAndALookLeavesItThere() {
        byte[] body = new byte[3 << 20];
        new Random(1).nextBytes(body);
        String payload = Base64.getEncoder().encodeToString(body);
        http.put("queues/%2F/large", "{'durable': true}");
        http.post(
                "exchanges/%2F/amq.default/publish",
                "{'routing_key': 'large', 'payload_encoding': 'base64', 'payload': '" + payload + "'}");

        for (String mode : List.of("ack_requeue_true", "ack_requeue_false")) {
            JsonNode got = http.post("queues/%2F/large/get", "{'count': 2, 'ackmode': '" + mode + "'}");
            assertThat(got.size()).isOne();
            assertThat(Base64.getDecoder().decode(got.at("/0/payload").asText()))
                    .isEqualTo(body);
        }
        assertThat(http.get("queues/%2F/large").path("messages").asInt()).isZero();
    }

    @Test
    void aUserSeesAndChangesOnlyWhatTheirRightsAllow() throws Exception {
        http.put("vhosts/own", "{}");
        http.put("queues/own/theirs", "{'durable': true}");
        http.put("users/ada", "{'password': 'secret', 'tags': 'management'}");
        http.put("permissions/own/ada", "{'configure': '^ada', 'write': '^ada', 'read': '^ada'}");
        server.connect(factory -> factory.setVirtualHost("own"));
        Http ada = new Http(server, "ada:secret");

        ada.put("queues/own/ada.1", "{'durable': true}");
        assertThat(Http.names(ada.get("queues"))).containsExactly("ada.1", "theirs");
        assertThat(ada.get("connections")).isEmpty();
        for (String path :
                List.of("queues/%2F", "bindings/%2F", "definitions", "definitions/own", "parameters", "nodes")) {
            ada.call("GET", path, "").failed(401);
        }
        ada.call("DELETE", "queues/own/theirs", "").failed(401);
        ada.call("DELETE", "queues/own/theirs/contents", "").failed(401);
        ada.call("POST", "queues/own/theirs/get", "{'count': 1, 'ackmode': 'ack_requeue_true'}")
                .failed(401);
        ada.call("POST", "exchanges/own/amq.default/publish", "{'routing_key': 'theirs', 'payload': ''}")
                .failed(401);
        ada.call("POST", "bindings/own/e/amq.topic/q/ada.1", "{}").failed(401);
        ada.call("PUT", "policies/own/p", "{'pattern': '', 'definition': {'max-length': 0}}")
                .failed(401);
        ada.call("POST", "definitions/own", "{}").failed(401);
        ada.delete("connections/username/guest");
        assertThat(http.get("vhosts/own/connections")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET    | queues/nil                           | ``                                                          | 404 | vhost 'nil'
            GET    | queues?page=1&page_size=501          | ``                                                          | 400 | page_size
            GET    | queues?name=(&use_regex=true         | ``                                                          | 400 | regular expression
            PUT    | queues/%2F/bad                       | {'durable': 'perhaps'}                                      | 400 | durable must be true or false
            PUT    | queues/%2F/bad                       | {'arguments': {'x-max-length': 'a'}}                        | 400 | x-max-length
            PUT    | queues/%2F/bad                       | []                                                          | 400 | must be a JSON object
            PUT    | queues/%2F/a%0Ab                     | {}                                                          | 400 | line break
            PUT    | users/a%0Ab                          | {'tags': ''}                                                | 400 | line break
            PUT    | vhosts/bad                           | {'description': '\\ud800'}                                  | 400 | not valid Unicode
            PUT    | vhosts/bad                           | {'protected_from_deletion': true}                           | 400 | not supported
            PUT    | exchanges/%2F/bad                    | {'type': 'round'}                                           | 400 | round
            DELETE | exchanges/%2F/amq.direct             | ``                                                          | 401 | amq.direct
            POST   | bindings/%2F/e/amq.topic/q/nil       | {}                                                          | 404 | nil
            POST   | exchanges/%2F/inner/publish          | {'routing_key': '', 'payload': ''}                          | 400 | internal exchange
            POST   | exchanges/%2F/amq.topic/publish      | {'routing_key': '', 'payload': '', 'properties': {'ttl': 1}} | 400 | no property 'ttl'
            POST   | exchanges/%2F/amq.topic/publish      | {'routing_key': '', 'payload': '!', 'payload_encoding': 'base64'} | 400 | Base64
            POST   | queues/%2F/nil/get                   | {'count': 1, 'ackmode': 'ack_requeue_true'}                 | 404 | nil
            PUT    | parameters/mqtt-bridge/%2F/up        | {'value': {}}                                               | 400 | 'mqtt-bridge' is not supported
            GET    | health/checks/protocol-listener/mqtt | ``                                                          | 503 | No active listener
            """)
    void aBadRequestIsRefusedWithItsCause(String method, String path, String body, int status, String cause) {
        http.put("exchanges/%2F/inner", "{'internal': true}");
        assertThat(http.call(method, path, body).failed(status)).contains(cause);
    }
}
