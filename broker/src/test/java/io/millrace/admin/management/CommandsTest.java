package io.millrace.admin.management;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import io.millrace.server.Commands;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest extends ApiFixture {

    @Test
    void routingIsBuiltShownAndTakenApart() {
        run("exchange", "declare", "événements", "--type", "topic").succeeded();
        run("queue", "declare", "a b/c", "--type", "quorum", "-a", "x-delivery-limit=5", "-a", "build=\"7\"")
                .succeeded();
        run("binding", "add", "événements", "a b/c", "order.*").succeeded();
        run("binding", "add", "événements", "a b/c", "order.*", "-a", "tier=2").succeeded();
        run("send", "order.placed", "17", "--exchange", "événements").succeeded();

        assertThat(http.get("queues/%2F/a%20b%2Fc?columns=messages,arguments"))
                .isEqualTo(
                        Http.json(
                                "{'messages': 1, 'arguments': {'x-queue-type': 'quorum', 'x-delivery-limit': 5, 'build': '7'}}"));
        assertThat(run("exchange", "list").succeeded()).containsPattern("/ +événements +topic +durable");
        run("binding", "remove", "événements", "a b/c", "order.*").succeeded();
        assertThat(run("binding", "list").succeeded().lines().filter(line -> line.contains("order.*")))
                .singleElement()
                .asString()
                .containsPattern("queue +a b/c +tier=2");
        assertThat(run("binding", "remove", "événements", "a b/c", "order.*").failed())
                .contains("no such binding");

        assertThat(run("exchange", "delete", "événements", "--if-unused").failed())
                .contains("in use");
        assertThat(run("queue", "delete", "a b/c", "--if-empty").failed()).contains("not empty");
        run("queue", "purge", "a b/c").succeeded();
        run("queue", "delete", "a b/c", "--if-empty").succeeded();
        assertThat(run("exchange", "delete", "événements", "--if-unused", "--json")
                        .succeeded())
                .isEqualToIgnoringWhitespace("{\"done\":true}");
        assertThat(run("queue", "delete", "").failed()).contains("a name cannot be empty");
        assertThat(run("queue", "declare", "amq.mine").failed()).contains("reserved prefix");
    }

    @Test
    void policiesAreSetListedAndDeleted() {
        run("policy", "set", "short", "^orders", "max-length=1000", "dead-letter-exchange=", "--priority", 2)
                .succeeded();
        run("policy", "set", "cap", ".*", "max-length=5", "--operator", "--apply-to", "queues")
                .succeeded();

        assertThat(run("policy", "list").succeeded())
                .containsPattern("short +\\^orders +all +2 +.*max-length=1000")
                .doesNotContain("cap");
        assertThat(Http.parse(run("policy", "list", "--operator", "--json").succeeded()))
                .isEqualTo(http.get("operator-policies"))
                .hasSize(1);
        assertThat(run("policy", "set", "bad", ".*", "max-lenght=5").failed()).contains("max-lenght");
        run("policy", "delete", "short").succeeded();
        run("policy", "delete", "cap", "--operator").succeeded();
        assertThat(run("policy", "delete", "short").failed()).contains("no policy 'short'");
    }

    @Test
    void definitionsGoThroughAFile(@TempDir Path folder) throws IOException {
        http.put("vhosts/from", "{}");
        http.put("vhosts/to", "{}");
        run("queue", "declare", "café", "--vhost", "from").succeeded();
        Path file = Files.writeString(
                folder.resolve("d.json"),
                run("definitions", "export", "--vhost", "from").succeeded());

        assertThat(run("definitions", "import", file, "--vhost", "to").succeeded())
                .startsWith("All is imported.");
        assertThat(Http.names(http.get("queues/to"))).containsExactly("café");

        Files.writeString(file, "{\"qeues\": []}");
        assertThat(run("definitions", "import", file).succeeded()).contains("the section 'qeues' is not known");
        assertThat(run("definitions", "import", folder.resolve("nil")).failed()).contains("no such file");
    }

    @Test
    void aConnectionIsListedAndClosed() throws Exception {
        Connection connection =
                server.connect(factory -> factory.getClientProperties().put("connection_name", "billing\033[2J"));
        CompletableFuture<ShutdownSignalException> closed = new CompletableFuture<>();
        connection.addShutdownListener(closed::complete);

        assertThat(run("connection", "list", "--vhost", "/").succeeded())
                .containsPattern("billing\\[2J +guest +AMQP 0-9-1");
        assertThat(run("connection", "close", TestServer.HOST).failed()).contains("no connection has that name");
        run(
                        "connection",
                        "close",
                        TestServer.HOST + ":" + http.get("connections").at("/0/peer_port"))
                .succeeded();
        assertThat(closed.get(30, TimeUnit.SECONDS)).hasMessageContaining("CONNECTION_FORCED");
    }

    private Commands run(Object... arguments) {
        return Commands.run(Stream.concat(Stream.of(arguments), Stream.of("--url", server.httpUrl()))
                .toArray());
    }
}
